// Mirrors the engine's `jostle`, and how a shove moves an entity.

import { type Bounds, confined, type Point } from "./motion";
import { clamp, TICKS_PER_SECOND } from "./units";

const FIRMNESS = 0.5;
export const SHOVE_KEPT = 0.75;
const SHOVE_FLOOR = 20 / TICKS_PER_SECOND;

/** The stride and the shove are in units a tick, and the bounce in units a second. */
export interface Body extends Point {
  kind: number;
  radius: number;
  bounce: number;
  stride: Point;
  shove: Point;
  /** Set once it has been pushed. */
  jostled: boolean;
}

/** One tick: all move, and then each two of a kind that overlap are pushed apart, in order. */
export function moveAndJostle(bodies: readonly Body[], arena: Bounds): void {
  for (const body of bodies) {
    const { stride, shove } = body;
    shift(body, stride.x + shove.x, stride.y + shove.y, arena);
    const kept = Math.hypot(shove.x, shove.y) * SHOVE_KEPT > SHOVE_FLOOR ? SHOVE_KEPT : 0;
    shove.x *= kept;
    shove.y *= kept;
  }
  for (const [at, first] of bodies.entries()) {
    for (let other = at + 1; other < bodies.length; other++) {
      const second = bodies[other];
      if (second && overlap(first, second)) pushApart(first, second, arena);
    }
  }
}

export function overlap(first: Body, second: Body): boolean {
  const x = second.x - first.x;
  const y = second.y - first.y;
  const reach = first.radius + second.radius;
  return x * x + y * y < reach * reach && first.kind === second.kind && first !== second;
}

function pushApart(first: Body, second: Body, arena: Bounds): void {
  const distance = Math.hypot(second.x - first.x, second.y - first.y);
  const x = distance > 0 ? (second.x - first.x) / distance : 1;
  const y = distance > 0 ? (second.y - first.y) / distance : 0;
  const depth = first.radius + second.radius - distance;
  const share = second.radius ** 2 / (first.radius ** 2 + second.radius ** 2);
  push(first, { x: -x, y: -y }, depth, share, arena);
  push(second, { x, y }, depth, 1 - share, arena);
}

function push(body: Body, away: Point, depth: number, share: number, arena: Bounds): void {
  const { shove } = body;
  body.jostled = true;
  const distance = depth * FIRMNESS * share;
  shift(body, away.x * distance, away.y * distance, arena);
  const most = (2 * body.bounce) / TICKS_PER_SECOND;
  const more = clamp(most * share - shove.x * away.x - shove.y * away.y, 0, most);
  shove.x += away.x * more;
  shove.y += away.y * more;
}

function shift(body: Body, byX: number, byY: number, arena: Bounds): void {
  ({ x: body.x, y: body.y } = confined({ x: body.x + byX, y: body.y + byY }, body.radius, arena));
}
