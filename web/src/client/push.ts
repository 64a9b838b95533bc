import { type Bounds, type Point, positionAt, type Track } from "./motion";

/** The share of a push that is expected to be left a tick later. */
const KEPT = 0.85;
/** In units a tick. Less is rounding, and more is a jump, which will not go on. */
const LEAST = 1.2;
const MOST = 60;

/**
 * How far something other than its own course moved an entity in the tick of a new record, as a crush or a
 * knock-back does. That can be told only if there was a record in the tick before as well.
 */
export function pushBetween(earlier: Track, later: Track, radius: number, arena: Bounds): Point | undefined {
  if (later.tick !== earlier.tick + 1) return undefined;
  const unpushed = positionAt({ ...later, x: earlier.x, y: earlier.y, tick: earlier.tick }, later.tick, radius, arena);
  const push = { x: later.x - unpushed.x, y: later.y - unpushed.y };
  const size = Math.hypot(push.x, push.y);
  return size >= LEAST && size <= MOST ? push : undefined;
}

/** The track from which `positionAt` gives the place at `tick`, if the push goes on and dies away. */
export function pushedOn(track: Track, push: Point, tick: number): Track {
  // The last picture of a tab that was hidden is so long ago that the power would be infinite.
  const ticks = (KEPT * (1 - KEPT ** Math.max(tick - track.tick, -1))) / (1 - KEPT);
  return { ...track, x: track.x + push.x * ticks, y: track.y + push.y * ticks };
}
