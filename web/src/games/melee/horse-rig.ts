import { Joint } from "../../app/render/joint";
import type { Quads } from "../../app/render/quads";
import { HORSE_HEAD, HORSE_LEG, HORSE_TAIL, HORSE_TRUNK } from "./art/horse";

const NECK_X = 60;
/** Each leg's place on the trunk, and how far into the stride it lands. */
const LEGS = [
  { x: 50, y: -29, phase: 0 },
  { x: 50, y: 29, phase: 0.8 },
  { x: -76, y: -31, phase: 3.1 },
  { x: -76, y: 31, phase: 3.9 },
];

export interface Gait {
  /** How far through its steps it is, in radians. */
  stride: number;
  /** From 0, standing, to 1 at full speed. */
  effort: number;
}

const trunk = new Joint();

/** A horse's jointed parts, with `detail` pixels in a unit of their art. */
export function drawHorse(layer: Quads, saddle: Joint, detail: number, { stride, effort }: Gait, nowMs: number): void {
  const bob = Math.sin(stride) * effort;
  trunk.on(saddle, 0, 0, 0, 1 + Math.sin(stride + 1) * 0.035 * effort, 1);
  for (const { x, y, phase } of LEGS)
    layer.draw(HORSE_LEG, detail).on(trunk, x + Math.sin(stride + phase) * 27 * effort, y);
  layer.draw(HORSE_TAIL, detail).on(trunk, -92, 0, Math.sin(nowMs / 260) * 0.25 + bob * 0.2);
  layer.draw(HORSE_TRUNK, detail).on(trunk);
  layer.draw(HORSE_HEAD, detail).on(trunk, NECK_X + bob * 6, 0, Math.sin(nowMs / 700) * 0.2 * (1 - effort));
}
