import { TURN } from "../../client/units";
import { type Item, Slot } from "../../gen/throng/v1/progress_pb";
import { colourOf, css } from "../render/colours";
import { centred, type Drawing, oval, Pen } from "../render/drawing";
import type { Model } from "../render/game-art";
import { panel, stamp } from "../render/sketch";
import { ART_RADIUS, drawCoat, drawShape, FACE } from "../stock/shapes";
import { Shape } from "../../gen/throng/v1/game_pb";
import {
  BURST_MS,
  dropMote,
  FLIGHT_MS,
  MOTE_MS,
  putBurst,
  putMote,
  putOn,
  putSending,
  putWreath,
  WREATH_REACH,
} from "./effects";
import { drawBackground } from "./fabric";
import { perItem } from "./motifs";

/** A preview's own units. The origin is in the middle. */
export const PREVIEW = { width: 300, height: 200 };
/** A moment at which every scene is at its best, for a still picture. */
export const STILL_MS = 620;

const MOTE_EVERY_MS = 75;
const RIVAL = pawn(1);

function pawn(number: number, skin?: Item): Drawing {
  return centred(36, (pen) => {
    drawShape(pen, Shape.CIRCLE, colourOf(number));
    if (skin) drawCoat(pen, Shape.CIRCLE, skin);
    FACE.draw(pen);
  });
}

/** Stands in where the chosen game has no figures. */
export const PAWN: Model = { radius: ART_RADIUS, wreathReach: WREATH_REACH, portrait: (skin) => pawn(0, skin) };

/** Shows items on one model. */
export class Previewer {
  private readonly bare: Drawing;
  private readonly dressed: (skin: Item) => Drawing;

  constructor(private readonly model: Model) {
    this.bare = model.portrait(undefined);
    this.dressed = perItem((skin) => model.portrait(skin));
  }

  /** Fills the canvas, which must have the shape of `PREVIEW`. */
  draw(context: CanvasRenderingContext2D, item: Item, timeMs: number): void {
    const { width, height } = context.canvas;
    context.setTransform(width / PREVIEW.width, 0, 0, height / PREVIEW.height, width / 2, height / 2);
    const pen = new Pen(context);
    pen.fill(oval(0, 0, PREVIEW.width), pen.glow(0, 0, 190, "#3d5470", "#26364a", "#141d29"));
    const scenes = {
      [Slot.SKIN]: () => this.drawSkin(context, item, timeMs),
      [Slot.TRAIL]: () => this.drawTrail(context, item, timeMs),
      [Slot.KNOCK_OUT]: () => drawKnockOut(context, item, timeMs),
      [Slot.BACKGROUND]: () => drawBoard(context, 0, 186, item),
      [Slot.SENDING]: () => drawSending(context, item, timeMs),
    };
    scenes[item.slot]();
  }

  private drawSkin(context: CanvasRenderingContext2D, skin: Item, timeMs: number): void {
    const { radius, wreathReach } = this.model;
    const shown = wreathReach > 0 ? 42 : 78;
    if (wreathReach > 0) putWreath(putOn(context), skin, { x: 0, y: 0, radius: shown }, wreathReach, timeMs);
    stamp(context, this.dressed(skin), 0, 0, shown / radius);
  }

  private drawTrail(context: CanvasRenderingContext2D, trail: Item, timeMs: number): void {
    const radius = 27;
    const placeAt = (ms: number) => {
      const turn = (ms / 2600 - 0.2) * TURN;
      return { x: 100 * Math.cos(turn), y: 52 * Math.sin(turn), radius, angle: turn + TURN / 4 };
    };
    for (let number = Math.ceil((timeMs - MOTE_MS) / MOTE_EVERY_MS); number * MOTE_EVERY_MS < timeMs; number++) {
      const at = placeAt(number * MOTE_EVERY_MS);
      const mote = { ...dropMote(at, at.angle, Math.abs(number), false), radius: 16 };
      putMote(putOn(context), trail, mote, timeMs - number * MOTE_EVERY_MS);
    }
    const { x, y } = placeAt(timeMs);
    stamp(context, this.bare, x, y, radius / this.model.radius);
  }
}

function drawKnockOut(context: CanvasRenderingContext2D, item: Item, timeMs: number): void {
  const ageMs = (timeMs % 2000) - 350;
  if (ageMs < 0 || ageMs > BURST_MS) stamp(context, RIVAL, 0, 0, 0.8);
  else putBurst(putOn(context), item, { x: 0, y: 0, radius: 24 }, ageMs);
}

function drawSending(context: CanvasRenderingContext2D, item: Item, timeMs: number): void {
  for (const x of [-92, 92]) drawBoard(context, x, 120);
  const ageMs = (timeMs + FLIGHT_MS + BURST_MS + 200 - 130) % (FLIGHT_MS + BURST_MS + 200);
  putSending(putOn(context), item, { x: -92, y: 25, radius: 19 }, { x: 92, y: 15, radius: 19 }, ageMs);
}

function drawBoard(context: CanvasRenderingContext2D, middle: number, height: number, background?: Item): void {
  const width = height * 0.72;
  const box = { x: middle - width / 2, y: -height / 2, width, height };
  panel(context, { x: box.x - 3, y: box.y - 3, width: width + 6, height: height + 6 }, 8, "#3b6bb0");
  if (background) drawBackground(context, background, box, 5);
  else panel(context, box, 5, "#091730");
  const [pen, step] = [new Pen(context), width / 7];
  for (let index = 0; index < 13; index++) {
    const [column, row] = index < 7 ? [index + 0.5, 0.55] : [index - 6, 1.42];
    pen.shape(oval(box.x + column * step, box.y + row * step, step * 0.46), css(colourOf((index * index) % 5)), 1);
  }
}
