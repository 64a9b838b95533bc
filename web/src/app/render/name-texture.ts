import { CanvasSource, Texture } from "pixi.js";
import type { Label } from "../../client/frame";
import type { Replica } from "../../client/replica";
import { context2d } from "../dom";
import { type Emblem, emblemsOf } from "../emblems";
import { FOR_UPLOAD, Pen } from "./drawing";

export const TEXT_HEIGHT = 22;
const FONT = "700 13px system-ui, sans-serif";
const TAG_FONT = "800 8px system-ui, sans-serif";
const MAX_NAME_WIDTH = 170;
const TAG_WIDTH = 27;
const EMBLEM_WIDTH = 16;
const PADDING = 3;

/** Pixi's batches keep an entry for every texture that they ever meet, so those of names are used again. */
const spare: Texture<CanvasSource>[] = [];

/** A player's name with its emblems and bot tag, at `resolution` pixels a unit. The caller must release it. */
export function nameTexture(label: Label | undefined, viewer: Replica, resolution: number): Texture<CanvasSource> {
  const isOwn = label?.player === viewer.player;
  const emblems = emblemsOf(label ?? {}, isOwn ? 0 : viewer.party);
  const colour = isOwn ? "#ffe27a" : (emblems.at(-1)?.light ?? (label?.bot ? "#dfe6ea" : "#fff"));
  const name = label?.name ?? "";
  const texture = spare.pop() ?? blankTexture();
  const context = context2d(texture.source.resource as HTMLCanvasElement, FOR_UPLOAD);
  context.font = FONT;
  const nameWidth = Math.min(Math.ceil(context.measureText(name).width), MAX_NAME_WIDTH);
  const width = emblems.length * EMBLEM_WIDTH + nameWidth + 2 * PADDING + (label?.bot ? TAG_WIDTH : 0);
  texture.source.resize(width, TEXT_HEIGHT, resolution);

  context.scale(resolution, resolution);
  for (const emblem of emblems) {
    drawEmblem(context, emblem);
    context.translate(EMBLEM_WIDTH, 0);
  }
  Object.assign(context, { font: FONT, lineJoin: "round", lineWidth: 3.5, strokeStyle: "#1a1416", fillStyle: colour });
  context.strokeText(name, PADDING, 16, MAX_NAME_WIDTH);
  context.fillText(name, PADDING, 16, MAX_NAME_WIDTH);
  if (label?.bot) drawBotTag(context, nameWidth + 2 * PADDING + 1);
  return texture;
}

export function releaseName(texture: Texture<CanvasSource>): void {
  texture.source.unload();
  // Resizing wipes the canvas, and frees its pixels.
  texture.source.resize(1, 1, 1);
  spare.push(texture);
}

function blankTexture(): Texture<CanvasSource> {
  const source = new CanvasSource({ width: 1, height: 1, resolution: 1 });
  return new Texture({ source, defaultAnchor: { x: 0.5, y: 0.5 } });
}

function drawEmblem(context: CanvasRenderingContext2D, { path, colour }: Emblem): void {
  const pen = new Pen(context);
  pen.placed({ x: 9, y: 11.5, scale: 0.7 }, () => pen.shape(path, colour, 2.5));
}

function drawBotTag(context: CanvasRenderingContext2D, left: number): void {
  const width = TAG_WIDTH - 3;
  context.fillStyle = "#1a1416b0";
  context.roundRect(left, 5.5, width, 12, 4);
  context.fill();
  Object.assign(context, { font: TAG_FONT, fillStyle: "#c5d2da", textAlign: "center" });
  context.fillText("BOT", left + width / 2, 14.5, width - 4);
}
