import { type BoundsData, type Container, Matrix, Mesh, Sprite, Texture } from "pixi.js";
import { context2d } from "../dom";
import { css, multiply, WHITE } from "./colours";
import type { Painter } from "./painter";
import { Quads } from "./quads";

/** Tinted copies are all dropped when they come to this many pixels. */
const MAX_TINTED_PIXELS = 16_000_000;
/** What a copy counts for at least, since a canvas costs more than its pixels. */
const LEAST_PIXELS = 8000;

interface View {
  texture: Texture;
  bounds: BoundsData;
  blendMode: string;
}

const placed = new Matrix();

/**
 * Draws sprites where there is no WebGL. Pixi's own canvas renderer has no meshes, and keeps a copy of a texture
 * for every tint that it ever meets.
 */
export class CanvasPainter implements Painter {
  readonly name = "Canvas";

  private readonly context: CanvasRenderingContext2D;
  /** One for each depth of the tree. */
  private readonly transforms = [new Matrix()];
  private tinted = new WeakMap<HTMLCanvasElement, Map<number, HTMLCanvasElement>>();
  private tintedPixels = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly world: Container,
  ) {
    this.context = context2d(canvas, { alpha: false });
  }

  resize(width: number, height: number, density: number): void {
    Object.assign(this.context.canvas, { width: Math.round(width * density), height: Math.round(height * density) });
    this.transforms[0] = new Matrix(density, 0, 0, density);
  }

  paint(): void {
    this.visit(this.world, 0, WHITE, 1);
  }

  private visit(node: Container, depth: number, parentTint: number, parentAlpha: number): void {
    const parent = this.transforms[depth];
    if (!node.visible || !parent) return;
    node.updateLocalTransform();
    const transform = (this.transforms[depth + 1] ??= new Matrix()).appendFrom(node.localTransform, parent);
    const [tint, alpha] = [multiply(parentTint, node.tint), parentAlpha * node.alpha];
    if (node instanceof Sprite || node instanceof Mesh) this.draw(node as Sprite | Mesh, transform, tint, alpha);
    else if (node instanceof Quads) {
      for (const quad of node.shown)
        this.draw(quad, placed.appendFrom(quad.transform, transform), quad.tint, quad.alpha);
    }
    if (node.sortableChildren) node.sortChildren();
    for (const child of node.children) this.visit(child, depth + 1, tint, alpha);
  }

  /** A mesh is drawn as its texture, stretched over its bounds. */
  private draw(view: View, { a, b, c, d, tx, ty }: Matrix, tint: number, alpha: number): void {
    const { context } = this;
    const { minX: x, minY: y, maxX, maxY } = view.bounds;
    const [width, height] = [maxX - x, maxY - y];
    const image: unknown = view.texture.source.resource;
    context.setTransform(a, b, c, d, tx, ty);
    context.globalAlpha = alpha;
    context.globalCompositeOperation = view.blendMode === "add" ? "lighter" : "source-over";
    if (view.texture.source === Texture.WHITE.source) {
      context.fillStyle = css(tint);
      context.fillRect(x, y, width, height);
    } else if (image instanceof HTMLCanvasElement) {
      // Large pictures are tiles, whose smoothed edges would show as seams if they only met.
      const overlap = width * a > 300 ? 1 / a : 0;
      context.drawImage(this.withTint(image, tint), x, y, width + overlap, height + overlap);
    }
  }

  private withTint(image: HTMLCanvasElement, exact: number): HTMLCanvasElement {
    // Sixteen shades of each channel, so that a tint that glides makes few copies.
    const tint = (exact & 0xf0f0f0) | ((exact & 0xf0f0f0) >> 4);
    if (tint === WHITE) return image;
    const known = this.tinted.get(image)?.get(tint);
    if (known) return known;
    if (this.tintedPixels > MAX_TINTED_PIXELS) [this.tinted, this.tintedPixels] = [new WeakMap(), 0];
    this.tintedPixels += Math.max(image.width * image.height, LEAST_PIXELS);
    const copy = tintedCopy(image, tint);
    this.tinted.set(image, (this.tinted.get(image) ?? new Map<number, HTMLCanvasElement>()).set(tint, copy));
    return copy;
  }
}

function tintedCopy(image: HTMLCanvasElement, tint: number): HTMLCanvasElement {
  const { width, height } = image;
  const context = context2d(Object.assign(document.createElement("canvas"), { width, height }));
  context.fillStyle = css(tint);
  context.fillRect(0, 0, width, height);
  for (const operation of ["multiply", "destination-in"] as const) {
    context.globalCompositeOperation = operation;
    context.drawImage(image, 0, 0);
  }
  return context.canvas;
}
