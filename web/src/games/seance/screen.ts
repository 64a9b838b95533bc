import { type Drawing, drawing } from "../../app/render/drawing";
import { type Pointer, type Screen, type Surface, TOOLS_PX } from "../../app/render/screen";
import { dial, panel, stamp, write } from "../../app/render/sketch";
import { ease } from "../../client/easing";
import type { Entity } from "../../client/entity";
import type { Match } from "../../client/match";
import type { Point } from "../../client/motion";
import { clamp, headingToRadians, radiansToAim } from "../../client/units";
import { BOARD, CANDLE, HALF, INK, LENS_RADIUS, MARKER, SCENERY, SERIF } from "./art";
import { TableSounds } from "./sounds";

const KIND = { hand: 0, marker: 1, glyph: 2, message: 3 } as const;
/** A tap pulls for this long, or its release could reach the server within the same tick. */
const LEAST_PULL_MS = 120;
const MAX_STEPS = 127;
const KEY_REACH = 70;
const CAPTION_PX = 26;
const MAX_LINE = 40;
const PULLS = { desk: "Press on the board", touch: "Touch the board", pad: "Push the stick" };

const decoder = new TextDecoder();
const textOf = (entity: Entity | undefined) => decoder.decode(entity?.state.data);

/** The board, the marker, everyone's hands and the message. */
export class SeanceScreen implements Screen {
  private view = { x: 0, y: 0, scale: 1 };
  private pull: Point = { x: 0, y: 0 };
  private pressed = false;
  private tapped = false;
  private pullsUntilMs = 0;
  private lettered: { glyphs: number; art: Drawing } | undefined;
  private readonly sounds = new TableSounds();
  private rest = 0;
  private drawnAtMs = 0;

  constructor(
    private readonly match: Match,
    private readonly pullStep: number,
  ) {}

  point({ x, y, phase }: Pointer): void {
    this.pressed = phase === "down" || (this.pressed && phase === "move");
    this.tapped ||= phase === "down";
    if (!this.pressed) return;
    const { view } = this;
    const [across, down] = [(x - view.x) / view.scale, (y - view.y) / view.scale];
    this.pull = { x: clamp(across, -HALF.width, HALF.width), y: clamp(down, -HALF.height, HALF.height) };
  }

  draw(surface: Surface, nowMs: number): string {
    const { context, safe } = surface;
    const all = [...this.match.world.replica.entities.values()];
    const ofKind = (wanted: number) => all.filter(({ kind }) => kind === wanted);
    const [[marker], hands, [scribe]] = [ofKind(KIND.marker), ofKind(KIND.hand), ofKind(KIND.message)];
    const message = textOf(scribe);
    this.sendPull(surface.hands.push, marker, nowMs);
    if (marker) this.sounds.update(marker.drawn, scribe && message);
    this.rest = ease(this.rest, (marker?.value(0) ?? 0) / 90, nowMs - this.drawnAtMs, 70);
    this.drawnAtMs = nowMs;

    // On a low screen the words go beside the board, and on any other, above and below it.
    const beside = safe.height < 480 && safe.width > 1.8 * safe.height;
    const [top, scrollHeight] = [safe.y + (safe.width < 1100 ? TOOLS_PX : 0), clamp(safe.height / 9, 44, 84)];
    const spare = beside ? safe.height : safe.y + safe.height - top - scrollHeight - CAPTION_PX - 12;
    const scale = Math.max(Math.min(safe.width / HALF.width, spare / HALF.height) / 2, 0.05);
    const [halfWidth, halfHeight] = [HALF.width * scale, HALF.height * scale];
    const x = beside ? safe.x + safe.width - halfWidth : safe.x + safe.width / 2;
    const y = beside ? safe.y + halfHeight : top + scrollHeight + 12 + spare / 2;
    this.view = { x, y, scale };

    drawCloth(surface);
    const width = beside
      ? safe.width - 2 * halfWidth - 12
      : Math.min(2 * halfWidth, safe.width - (top > safe.y ? 0 : 640));
    const scroll = beside
      ? { x: safe.x, y: y - scrollHeight, width, height: 2 * scrollHeight }
      : { x: x - width / 2, y: y - halfHeight - scrollHeight - 12, width, height: scrollHeight };
    panel(context, scroll, 14, "#0f0915");
    const middle = scroll.x + width / 2;
    const hint = `${PULLS[surface.device]} to pull the marker`;
    const lines = message ? linesOf(message, width < 500 ? MAX_LINE / 2 : MAX_LINE) : [hint];
    const size = Math.min((scroll.height * 0.8) / lines.length, message ? 40 : 20);
    lines.forEach((line, index) => {
      const style = { size, colour: message ? CANDLE : "#b79fc7", family: SERIF, weight: 600, maxWidth: width - 24 };
      write(context, line, middle, scroll.y + scroll.height / 2 + (index - (lines.length - 1) / 2) * size, style);
    });
    const company = `${hands.length} at the table`;
    const caption = [this.match.welcome?.roomName, company].filter(Boolean).join(" · ");
    const captionY = (beside ? scroll.y + scroll.height : y + halfHeight) + CAPTION_PX / 2 + 4;
    write(context, caption, middle, captionY, { size: 15, colour: "#b79fc7", weight: 600, maxWidth: width });

    context.save();
    context.translate(x, y);
    context.scale(scale, scale);
    stamp(context, this.letteredBoard(ofKind(KIND.glyph)), 0, 0);
    if (marker) this.drawMarker(context, marker.drawn, hands);
    context.restore();
    return `${company}. Message: ${message}`;
  }

  /** As crates/games/src/seance reads it: a direction from the middle, and a number of steps. */
  private sendPull({ x: across, y: down }: Point, marker: Entity | undefined, nowMs: number): void {
    const keyed = across !== 0 || down !== 0;
    if (keyed && marker) this.pull = { x: marker.drawn.x + across * KEY_REACH, y: marker.drawn.y + down * KEY_REACH };
    if (this.tapped) this.pullsUntilMs = nowMs + LEAST_PULL_MS;
    this.tapped = false;
    const { x, y } = this.pull;
    const [aim, buttons] = [
      radiansToAim(Math.atan2(y, x)),
      Math.min(Math.round(Math.hypot(x, y) / this.pullStep), MAX_STEPS),
    ];
    const moving = this.pressed || keyed || nowMs < this.pullsUntilMs;
    this.match.world.inputs.hold({ heading: 0, moving, aim, buttons }, nowMs);
  }

  private letteredBoard(glyphs: Entity[]): Drawing {
    if (this.lettered?.glyphs === glyphs.length) return this.lettered.art;
    const { x, y, width, height } = BOARD.box;
    const art = drawing(x, y, width, height, (pen) => {
      BOARD.draw(pen);
      for (const glyph of glyphs) {
        const text = textOf(glyph);
        const size = text.length > 1 ? 40 : /\d/.test(text) ? 56 : 66;
        pen.placed({ x: glyph.track.x, y: glyph.track.y, angle: headingToRadians(glyph.track.heading) }, () =>
          write(pen.context, text, 0, 0, {
            size,
            colour: INK,
            family: SERIF,
            weight: 700,
            maxWidth: text.length > 1 ? 190 : 58,
          }),
        );
      }
    });
    this.lettered = { glyphs: glyphs.length, art };
    return art;
  }

  private drawMarker(context: CanvasRenderingContext2D, marker: Point, hands: Entity[]): void {
    stamp(context, MARKER, marker.x, marker.y);
    if (this.rest > 0.02) dial(context, marker, LENS_RADIUS, this.rest, "#8ff5e0", 7);
    const pixel = 1 / this.view.scale;
    for (const hand of hands) {
      const own = hand === this.match.world.replica.avatar;
      const [at, strength] = own && this.pressed ? [this.pull, 1] : [hand.drawn, hand.value(0) / 100];
      if (strength === 0) continue;
      const colour = `hsl(${((hand.label?.player ?? 0) * 137 + 190) % 360} 75% 34%)`;
      const distance = Math.hypot(at.x - marker.x, at.y - marker.y);
      const near = distance <= LENS_RADIUS;
      // A hand on the lens would hide the letter.
      context.globalAlpha = strength * (near ? 0.3 : 1);
      dial(context, at, 7 * pixel, 1, colour, 3 * pixel);
      if (!near) {
        const share = LENS_RADIUS / distance;
        context.beginPath();
        context.moveTo(marker.x + (at.x - marker.x) * share, marker.y + (at.y - marker.y) * share);
        context.lineTo(at.x, at.y);
        context.lineWidth = 1.5 * pixel;
        context.stroke();
        const name = own ? "You" : (hand.label?.name ?? "");
        const width = Math.min(name.length * 7 + 14, 120) * pixel;
        panel(context, { x: at.x - width / 2, y: at.y + 12 * pixel, width, height: 18 * pixel }, 9 * pixel, colour);
        write(context, name, at.x, at.y + 21 * pixel, {
          size: 12 * pixel,
          colour: "#fff",
          maxWidth: width - 8 * pixel,
        });
      }
    }
    context.globalAlpha = 1;
  }
}

function drawCloth({ context, width, height }: Surface): void {
  const { ground } = SCENERY;
  for (let x = 0; x < width; x += ground.box.width) {
    for (let y = 0; y < height; y += ground.box.height) stamp(context, ground, x, y);
  }
}

/** Breaks between words where it can. */
function linesOf(message: string, length: number): string[] {
  return (message.match(new RegExp(`.{1,${length}}(?: |$)|.{${length}}`, "g")) ?? []).map((line) => line.trim());
}
