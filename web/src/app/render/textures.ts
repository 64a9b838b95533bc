import { CanvasSource, Texture } from "pixi.js";
import { clamp } from "../../client/units";
import { type Drawing, paint } from "./drawing";

const MAX_TEXTURE_SIDE = 2048;
const LEAST_LEVEL = -1;
/** Each drawing's textures, from the least level up to the finest that it can have. */
const baked = new WeakMap<Drawing, (Texture | undefined)[]>();

/**
 * A drawing as a texture with at least `pixelsPerUnit` of detail. It is painted once for each
 * doubling, so art stays sharp at any size while a crowd is still only a few batches of quads.
 */
export function textureOf(art: Drawing, pixelsPerUnit: number): Texture {
  let textures = baked.get(art);
  if (!textures) {
    const finest = Math.floor(Math.log2(MAX_TEXTURE_SIDE / Math.max(art.box.width, art.box.height)));
    baked.set(art, (textures = Array.from({ length: finest - LEAST_LEVEL + 1 }, () => undefined)));
  }
  const index = clamp(Math.ceil(Math.log2(pixelsPerUnit)) - LEAST_LEVEL, 0, textures.length - 1);
  return (textures[index] ??= bake(art, 2 ** (index + LEAST_LEVEL)));
}

function bake(art: Drawing, resolution: number): Texture {
  const { x, y, width, height } = art.box;
  const source = new CanvasSource({ resource: paint(art, resolution), resolution });
  return new Texture({ source, defaultAnchor: { x: -x / width, y: -y / height } });
}
