import { Container, Mesh, MeshGeometry } from "pixi.js";
import type { Drawing } from "../../app/render/drawing";
import { textureOf } from "../../app/render/textures";
import { TURN } from "../../client/units";
import { BODY, BODY_RADIUS, BODY_REACH } from "./skins";

const ANGLES = Array.from({ length: 60 }, (_, index) => (index / 60) * TURN);
// A fan of triangles around the last vertex, which is the centre.
const UVS = [...ANGLES.flatMap((angle) => [0.5 + Math.cos(angle) / 2, 0.5 + Math.sin(angle) / 2]), 0.5, 0.5];
const INDICES = ANGLES.flatMap((_, index) => [ANGLES.length, index, (index + 1) % ANGLES.length]);

export interface Wobble {
  radius: number;
  /** The height of the ripples, in world units. */
  ripple: number;
  phase: number;
  /** The share by which it is drawn out along `angle`. */
  stretch: number;
  angle: number;
}

/** A cell's body and skin, stretched over an outline that ripples. */
export class Membrane {
  readonly root = new Container();
  private readonly geometry = new MeshGeometry({
    positions: new Float32Array(UVS.length),
    uvs: Float32Array.from(UVS),
    indices: Uint32Array.from(INDICES),
  });
  private readonly body = this.root.addChild(new Mesh({ geometry: this.geometry }));
  private readonly pattern = this.root.addChild(new Mesh({ geometry: this.geometry }));

  constructor(
    tint: number,
    public skin: Drawing | undefined,
  ) {
    this.body.tint = tint;
  }

  shape({ radius, ripple, phase, stretch, angle: along }: Wobble, pixelsPerUnit: number): void {
    const { positions } = this.geometry;
    ANGLES.forEach((angle, index) => {
      const waves =
        0.5 * Math.sin(3 * angle + phase) +
        0.35 * Math.sin(5 * angle - 1.7 * phase) +
        0.25 * Math.sin(9 * angle + 2.3 * phase);
      const edge = radius * (1 + stretch * Math.cos(2 * (angle - along))) + ripple * waves;
      const reach = (edge * BODY_REACH) / BODY_RADIUS;
      positions[2 * index] = Math.cos(angle) * reach;
      positions[2 * index + 1] = Math.sin(angle) * reach;
    });
    this.geometry.getBuffer("aPosition").update();
    const detail = (radius / BODY_RADIUS) * pixelsPerUnit;
    this.body.texture = textureOf(BODY, detail);
    this.pattern.visible = this.skin !== undefined;
    if (this.skin) this.pattern.texture = textureOf(this.skin, detail);
  }

  destroy(): void {
    this.root.destroy({ children: true });
    this.geometry.destroy(true);
  }
}
