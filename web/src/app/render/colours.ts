import type { Label } from "../../client/frame";
import { teamEmblem } from "../emblems";

// Colours here are 0xRRGGBB, which is what a sprite's tint takes.

export const WHITE = 0xffffff;
export const BLACK = 0x000000;
/** Steps of this many degrees keep any run of hues far apart. */
const GOLDEN_ANGLE = 137.508;

/** `hue` is in degrees, and the rest from 0 to 1. */
export function hsl(hue: number, saturation: number, lightness: number): number {
  const channel = (offset: number) => {
    const place = (offset + hue / 30) % 12;
    const swing = saturation * Math.min(lightness, 1 - lightness);
    return Math.round(255 * (lightness - swing * Math.max(Math.min(place - 3, 9 - place, 1), -1)));
  };
  return (channel(0) << 16) | (channel(8) << 8) | channel(4);
}

/** A bright colour for a player's number or an entity's id, the same on every screen. */
export function colourOf(number: number): number {
  const hue = (200 + number * GOLDEN_ANGLE) % 360;
  // Yellows and greens glare at the lightness that blues need.
  const glare = Math.max(Math.cos(((hue - 115) * Math.PI) / 180), 0) ** 0.5;
  return hsl(hue, 0.88 - 0.26 * glare, 0.63 - 0.11 * glare);
}

export function ownerColour({ player, team }: Pick<Label, "player" | "team">): number {
  const emblem = teamEmblem(team);
  return emblem ? parseInt(emblem.colour.slice(1), 16) : colourOf(player);
}

/** `share` of the way from one colour to another. */
export function mix(from: number, to: number, share: number): number {
  const channel = (shift: number) =>
    Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** One tint seen through another. */
export function multiply(a: number, b: number): number {
  if (a === WHITE) return b;
  const channel = (shift: number) => ((((a >> shift) & 0xff) * ((b >> shift) & 0xff)) / 0xff) << shift;
  return channel(16) | channel(8) | channel(0);
}

export function css(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** A colour darkened by `share`, for a pen. Shading white gives art that a tint then colours. */
export function shaded(colour: number, share: number): string {
  return css(mix(colour, BLACK, share));
}
