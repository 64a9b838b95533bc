import type { Course } from "./frame";
import { clamp, headingToRadians, TICKS_PER_SECOND } from "./units";

export interface Point {
  x: number;
  y: number;
}

export interface Bounds {
  halfWidth: number;
  halfHeight: number;
}

/** Where an entity was at a tick, in world units, and how it was moving. */
export interface Track extends Point, Course {
  tick: number;
}

/** How everything moves between records. `tick` may have a fraction. */
export function positionAt(track: Track, tick: number, radius: number, arena: Bounds): Point {
  const stride = strideOf(track);
  const ticks = tick - track.tick;
  return confined({ x: track.x + stride.x * ticks, y: track.y + stride.y * ticks }, radius, arena);
}

/** How far it goes in one tick. */
export function strideOf({ heading, speed }: Course): Point {
  const distance = speed / TICKS_PER_SECOND;
  const angle = headingToRadians(heading);
  return { x: Math.cos(angle) * distance, y: Math.sin(angle) * distance };
}

/** The nearest place at which a circle is inside the arena. */
export function confined({ x, y }: Point, radius: number, arena: Bounds): Point {
  const limitX = Math.max(arena.halfWidth - radius, 0);
  const limitY = Math.max(arena.halfHeight - radius, 0);
  return { x: clamp(x, -limitX, limitX), y: clamp(y, -limitY, limitY) };
}

/** The size in world units of what the server shows to a screen of this shape. */
export function viewSize(aspect: number, viewPercent: number): { width: number; height: number } {
  const shape = clamp(aspect, 0.4, 2.5);
  const width = (Math.sqrt(1920 * 1080 * shape) * viewPercent) / 100;
  return { width, height: width / shape };
}
