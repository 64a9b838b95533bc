import type { Match } from "../../client/match";
import type { Point } from "../../client/motion";
import type { ProgressClient } from "../../client/progress";
import type { Device, Hands } from "../controls/controller";
import type { Box } from "./drawing";

/** A game that is not seen through a camera draws the whole window itself, and sends its own input. */
export interface Screen {
  /** Returns how things stand, in a sentence, for those who cannot see it. */
  draw(surface: Surface, nowMs: number): string;
  point(pointer: Pointer, nowMs: number): void;
}

export type ScreenMaker = (match: Match, progress: Pick<ProgressClient, "outfitOf">) => Screen;

/** In CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** Device pixels in one of them. */
  density: number;
  /** What is clear of notches. The HUD's buttons take up its top left corner. */
  safe: Box;
  device: Device;
  /** The keyboard and the gamepad, as the game's `scheme` maps them. */
  hands: Hands;
}

export interface Pointer extends Point {
  phase: "down" | "move" | "up" | "cancel";
  touch: boolean;
  secondary: boolean;
}

/** The height of the HUD's row of buttons, with a gap. */
export const TOOLS_PX = 46;

export function contains({ x, y, width, height }: Box, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}
