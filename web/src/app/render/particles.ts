import type { Texture } from "pixi.js";
import type { Point } from "../../client/motion";
import { TURN } from "../../client/units";
import { reducedMotion } from "../dom";
import type { Camera } from "./camera";
import type { Drawing } from "./drawing";
import { Quads } from "./quads";
import { quality } from "./quality";
import { textureOf } from "./textures";

/** Beyond this, new particles are skipped. */
const MAX_PARTICLES = 400;

export interface Burst {
  art: Drawing;
  count: number;
  lifeMs: number;
  /** How far the fastest particle flies. */
  distance: number;
  /** The drawing's scale at the start and at the end. */
  scale: readonly [number, number];
  tints?: readonly number[];
  /** Radians turned over a life. */
  spin?: number;
  /** The width in radians of the fan that they fly in; all round if absent. */
  spread?: number;
}

interface Particle {
  texture: Texture;
  tint: number | undefined;
  burst: Burst;
  origin: Point;
  angle: number;
  distance: number;
  size: number;
  ageMs: number;
}

export class Particles {
  readonly layer = new Quads();
  private live: Particle[] = [];

  constructor(private readonly camera: Camera) {}

  /** `size` scales the whole burst, and `angle` is the middle of its fan. */
  emit(burst: Burst, { x, y }: Point, size = 1, angle = 0): void {
    const texture = textureOf(burst.art, Math.max(...burst.scale) * size * this.camera.pixelsPerUnit);
    // With reduced motion nothing sprays, but a ring or a flash still marks the place.
    const share = reducedMotion.matches && burst.distance > 0 ? 0 : quality.detail.particles;
    const count = Math.min(Math.ceil(burst.count * share), MAX_PARTICLES * share - this.live.length);
    for (let index = 0; index < count; index++) {
      this.live.push({
        texture,
        tint: burst.tints?.[index % burst.tints.length],
        burst,
        size,
        origin: { x, y },
        angle: angle + (Math.random() - 0.5) * (burst.spread ?? TURN),
        distance: burst.distance * size * (0.4 + 0.6 * Math.random()),
        ageMs: 0,
      });
    }
  }

  update(elapsedMs: number): void {
    this.live = this.live.filter((particle) => (particle.ageMs += elapsedMs) < particle.burst.lifeMs);
    for (const particle of this.live) put(this.layer, particle);
    this.layer.finish();
  }
}

function put(layer: Quads, { texture, tint, burst, origin, angle, distance, size, ageMs }: Particle): void {
  const age = ageMs / burst.lifeMs;
  const flown = 1 - (1 - age) ** 3;
  const [startScale, endScale] = burst.scale;
  const [x, y] = [origin.x + Math.cos(angle) * distance * flown, origin.y + Math.sin(angle) * distance * flown];
  const scale = (startScale + (endScale - startScale) * flown) * size;
  layer.put(texture, tint, 2.2 * (1 - age)).at(x, y, angle + (burst.spin ?? 0) * flown, scale);
}
