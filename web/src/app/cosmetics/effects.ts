// An item in motion. Each effect is a function of time alone, so the arena, a board and the wardrobe show the same.
import type { Point } from "../../client/motion";
import { clamp, TURN } from "../../client/units";
import type { Item } from "../../gen/throng/v1/progress_pb";
import { reducedMotion } from "../dom";
import type { Drawing } from "../render/drawing";
import { overshoot } from "../render/pops";
import { stamp } from "../render/sketch";
import { kitOf, MOTIF_RADIUS } from "./motifs";

export const MOTE_MS = 900;
export const BURST_MS = 1200;
export const FLIGHT_MS = 600;
/** The usual distance of a wreath from its wearer's centre, in the wearer's radii. */
export const WREATH_REACH = 1.8;
const WREATH_MOTIFS = 5;
const BURST_MOTIFS = 10;

/** Shows one piece of a kit. */
export type Put = (art: Drawing, x: number, y: number, radius: number, angle: number, alpha: number) => void;

export type Disc = Point & { radius: number };

export function putOn(context: CanvasRenderingContext2D): Put {
  return (art, x, y, radius, angle, alpha) => {
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    context.globalAlpha = clamp(alpha, 0, 1);
    stamp(context, art, 0, 0, radius / MOTIF_RADIUS);
    context.restore();
  };
}

/** Motifs that circle a wearer. They are small and far apart, so as not to be taken for its edge or a team's ring. */
export function putWreath(put: Put, skin: Item, { x, y, radius }: Disc, reach: number, nowMs: number, tails = 3): void {
  const { motif, spark } = kitOf(skin);
  const turned = reducedMotion.matches ? 0 : nowMs / 900;
  const orbit = reach * radius;
  for (let index = 0; index < WREATH_MOTIFS; index++) {
    const angle = turned + (index * TURN) / WREATH_MOTIFS;
    for (let tail = tails; tail > 0; tail--) {
      const behind = angle - 0.1 - 0.19 * tail;
      const size = radius * (0.21 - 0.04 * tail);
      put(spark, x + Math.cos(behind) * orbit, y + Math.sin(behind) * orbit, size, behind, 1 - 0.2 * tail);
    }
    const sway = Math.sin(3 * turned + index * 2);
    put(motif, x + Math.cos(angle) * orbit, y + Math.sin(angle) * orbit, radius * (0.37 + 0.04 * sway), 0.2 * sway, 1);
  }
}

/** One piece of a trail, which drifts by `driftX` and `driftY` over its life. */
export interface Mote extends Disc {
  driftX: number;
  driftY: number;
  /** Its place in the trail. */
  number: number;
}

/** The mote that a wearer drops as it goes along `angle`. A long body throws them wide, or it would cover them. */
export function dropMote({ x, y, radius }: Disc, angle: number, number: number, long: boolean): Mote {
  const aside = radius * (long ? (number % 2 === 0 ? 2.1 : -2.1) : 0.75 * Math.sin(number * 2.4));
  const [alongX, alongY] = [Math.cos(angle), Math.sin(angle)];
  return {
    x: x - alongX * radius * 0.8,
    y: y - alongY * radius * 0.8,
    radius: 2.7 * Math.sqrt(radius),
    driftX: -alongY * aside,
    driftY: alongX * aside,
    number,
  };
}

export function putMote(put: Put, trail: Item, mote: Mote, ageMs: number): void {
  const { motif, glow, spark, spin, lift } = kitOf(trail);
  const { radius, number } = mote;
  const left = 1 - ageMs / MOTE_MS;
  const [spread, seconds] = reducedMotion.matches ? [1, 0] : [1 - left ** 3, ageMs / 1000];
  const [x, y] = [mote.x + mote.driftX * spread, mote.y + mote.driftY * spread - lift * radius * seconds];
  put(glow, mote.x, mote.y, radius * (1 + 1.6 * left), 0, 0.55 * left);
  if (number % 3 === 2) put(spark, x, y, radius * 0.8 * left, number, 2 * left);
  else put(motif, x, y, radius * (0.35 + 0.7 * left), 0.35 * Math.sin(number) + spin * seconds, 2.5 * left);
}

/** A shock wave, a shower of motifs, and a large one that rises from the middle. */
export function putBurst(put: Put, item: Item, { x, y, radius }: Disc, ageMs: number): void {
  const { motif, glow, spark, ring, spin, lift } = kitOf(item);
  const age = ageMs / BURST_MS;
  const [left, flown] = [1 - age, 1 - (1 - age) ** 4];
  if (reducedMotion.matches) {
    put(motif, x, y, 1.4 * radius, 0, 2 * left);
    return;
  }
  put(glow, x, y, radius * (2 + 3 * flown), 0, left ** 2);
  put(ring, x, y, radius * 4.6 * flown, 0, 1.4 * left ** 3);
  put(ring, x, y, radius * 3 * flown, 0, left ** 2);
  for (let index = 0; index < 2 * BURST_MOTIFS; index++) {
    const angle = (index * Math.PI) / BURST_MOTIFS;
    const distance = radius * flown * (index % 2 === 1 ? 5.2 : index % 4 === 0 ? 4.2 : 3);
    const [atX, atY] = [x + Math.cos(angle) * distance, y + Math.sin(angle) * distance - lift * radius * age * age];
    if (index % 2 === 1) put(spark, atX, atY, radius * 0.45 * left, angle, 2 * left);
    else put(motif, atX, atY, radius * (0.3 + 0.35 * left), spin * age, 3 * left);
  }
  put(motif, x, y - radius * age, 1.4 * radius * overshoot(age * 4), 0, 2.5 * left);
}

/** A comet that arcs from one board to another for `FLIGHT_MS`, shrinking to suit it, and bursts there. */
export function putSending(put: Put, item: Item, from: Disc, to: Disc, ageMs: number): void {
  const { motif, glow, spark, spin } = kitOf(item);
  const arch = 0.25 * Math.hypot(to.x - from.x, to.y - from.y);
  for (let tail = 11; tail >= 0 && !reducedMotion.matches; tail--) {
    const share = ageMs / FLIGHT_MS - tail * 0.04;
    if (share < 0 || share > 1) continue;
    const radius = from.radius + (to.radius - from.radius) * share;
    const scatter = Math.sin(tail * 2.4) * tail * 0.07 * radius;
    const x = from.x + (to.x - from.x) * share + scatter;
    const y = from.y + (to.y - from.y) * share - arch * Math.sin(share * Math.PI) - scatter;
    const size = radius * (tail === 0 ? 1.2 : 0.8 - tail * 0.045);
    put(glow, x, y, 2.2 * size, 0, 0.5);
    put(tail % 3 === 2 ? spark : motif, x, y, size, spin * share, 1 - tail * 0.06);
  }
  if (ageMs >= FLIGHT_MS && ageMs < FLIGHT_MS + BURST_MS) putBurst(put, item, to, ageMs - FLIGHT_MS);
}
