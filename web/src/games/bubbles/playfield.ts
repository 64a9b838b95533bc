import { reducedMotion } from "../../app/dom";
import { dial, stamp } from "../../app/render/sketch";
import { remaining } from "../../client/easing";
import type { Point } from "../../client/motion";
import { ahead, TURN } from "../../client/units";
import { BUBBLES, tintOf } from "./art";
import { centre, COLUMNS, type Flight, ROW_HEIGHT, trace } from "./shot";
import { BUBBLE, type Face } from "./state";

const SLOTS_PER_MS = 0.042;
const POP_MS = 300;
const FALL_MS = 750;
const GROW_MS = 220;
const SLIDE_MS = 90;
/** Pops spread outward from the shot. */
const RIPPLE_MS_PER_SLOT = 28;

interface Debris extends Point {
  bubble: number;
  atMs: number;
  falls: boolean;
}

/** The point that is `distance` along a path, or undefined beyond its end. */
export function along(path: readonly Point[], distance: number): Point | undefined {
  let left = distance;
  for (const [index, to] of path.slice(1).entries()) {
    const from = path[index] ?? to;
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    if (left < length)
      return { x: from.x + ((to.x - from.x) * left) / length, y: from.y + ((to.y - from.y) * left) / length };
    left -= length;
  }
  return undefined;
}

export function drawBubble(context: CanvasRenderingContext2D, bubble: number, { x, y }: Point, scale = 1): void {
  const art = BUBBLES[bubble];
  if (art && scale > 0.05) stamp(context, art, x, y, scale);
}

/**
 * One board's bubbles in motion. It knows no rule but the flight: what pops, falls or arrives is the difference
 * between two of the server's boards.
 */
export class Playfield {
  private flight: (Flight & { bubble: number; atMs: number }) | undefined;
  private debris: Debris[] = [];
  private grown = new Set<number>();
  private changedAtMs = -Infinity;
  private slideRows = 0;

  constructor(public shown: Face) {}

  get isFlying(): boolean {
    return this.flight !== undefined;
  }

  launch(aim: number, nowMs: number): void {
    const { slot, path } = trace(this.shown, aim);
    this.flight = { slot, path: [...path, centre(this.shown, slot)], bubble: this.shown.loaded, atMs: nowMs };
  }

  /** Catches up with the server once any flight has landed. A shot that is `awaited` stays lodged until its answer. */
  follow(face: Face, awaited: boolean, nowMs: number): void {
    if (!this.flight && ahead(face.shots, this.shown.shots, 8) === 1) this.launch(face.aim, nowMs);
    if (this.flight && (awaited || this.flyingAt(nowMs))) return;
    if (face !== this.shown) this.change(face, nowMs);
    this.flight = undefined;
  }

  draw(context: CanvasRenderingContext2D, nowMs: number): void {
    const { shown, flight } = this;
    const age = reducedMotion.matches ? Infinity : nowMs - this.changedAtMs;
    const lift = this.slideRows * ROW_HEIGHT * remaining(age, SLIDE_MS);
    for (const [slot, bubble] of shown.slots.entries()) {
      const { x, y } = centre(shown, slot);
      drawBubble(context, bubble, { x, y: y - lift }, this.grown.has(slot) ? Math.min(age / GROW_MS, 1) : 1);
    }
    if (flight) drawBubble(context, flight.bubble, this.flyingAt(nowMs) ?? centre(shown, flight.slot));
    this.debris = this.debris.filter(({ atMs, falls }) => nowMs - atMs < (falls ? FALL_MS : POP_MS));
    for (const piece of this.debris) drawDebris(context, piece, Math.max(nowMs - piece.atMs, 0));
  }

  private flyingAt(nowMs: number): Point | undefined {
    return this.flight && along(this.flight.path, Math.max(nowMs - this.flight.atMs, 0) * SLOTS_PER_MS);
  }

  private change(face: Face, nowMs: number): void {
    const { flight, shown } = this;
    const shot = face.shots === shown.shots ? undefined : flight;
    const before = shown.slots.map((held, slot) => (slot === shot?.slot ? shot.bubble : held));
    const rows = Math.max(ahead(face.drops, shown.drops, 8), 0);
    const origin = shot && centre(shown, shot.slot);
    for (const [slot, bubble] of before.entries()) {
      if (bubble === 0 || face.slots[slot + rows * COLUMNS] === bubble) continue;
      const at = centre(shown, slot);
      const falls =
        shot === undefined || (shot.bubble < BUBBLE.stone && bubble !== shot.bubble && bubble !== BUBBLE.bomb);
      const distance = origin ? Math.hypot(at.x - origin.x, at.y - origin.y) : 0;
      this.debris.push({ ...at, bubble, falls, atMs: nowMs + distance * RIPPLE_MS_PER_SLOT });
    }
    const arrived = [...face.slots.keys()].filter(
      (slot) => (before[slot - rows * COLUMNS] ?? face.slots[slot]) !== face.slots[slot],
    );
    if (rows > 0 || arrived.length > 0)
      [this.grown, this.slideRows, this.changedAtMs] = [new Set(arrived), rows, nowMs];
    this.shown = face;
  }
}

function drawDebris(context: CanvasRenderingContext2D, { x, y, bubble, falls }: Debris, ageMs: number): void {
  const share = ageMs / (falls ? FALL_MS : POP_MS);
  context.globalAlpha = 1 - share ** 3;
  if (falls) {
    drawBubble(context, bubble, { x: x + Math.sin(x * 7 + y) * share, y: y + 13 * share * share - share });
  } else {
    const reach = bubble === BUBBLE.bomb ? 2.2 : 0.55;
    drawBubble(context, bubble, { x, y }, 1 - 2 * share);
    if (share > 0) dial(context, { x, y }, 0.4 + reach * share, 1, tintOf(bubble), 0.14 * (1 - share));
    context.fillStyle = tintOf(bubble);
    for (let spark = 0; spark < 6 && share > 0; spark++) {
      const [angle, out] = [(spark * TURN) / 6 + x, 0.4 + 1.7 * reach * share];
      context.fillRect(x + Math.cos(angle) * out - 0.06, y + Math.sin(angle) * out - 0.06, 0.12, 0.12);
    }
  }
  context.globalAlpha = 1;
}
