// A board at full size: its frame, its cannon and its dials. Everything here is in slots.
import type { Device } from "../../app/controls/controller";
import { drawBackground } from "../../app/cosmetics/fabric";
import type { Box } from "../../app/render/drawing";
import { dial, panel, stamp, write } from "../../app/render/sketch";
import { formatCount } from "../../app/format";
import { TICKS_PER_SECOND } from "../../client/units";
import type { Item } from "../../gen/throng/v1/progress_pb";
import { CANNON, DANGER, GOLD, POWERS, QUIET, RIM, TEXT, tintOf, WELL } from "./art";
import type { Gunner } from "./gunner";
import { FULL, LINE_Y } from "./layout";
import { along, drawBubble, type Playfield } from "./playfield";
import { centre, leanOf, MUZZLE, RADIUS, ROWS, trace, WIDTH } from "./shot";
import { depthOf, EVENT, STAGE, type Standing } from "./state";

export const SWAP_BUTTON: Box = { x: 0.9, y: 11.5, width: 2.2, height: 2.1 };
export const POWER_BUTTON: Box = { x: WIDTH - 3.1, y: 11.5, width: 2.2, height: 2.1 };
export const INSIDE: Box = { x: 0, y: 0, width: WIDTH, height: 13.5 };
const CEILING_WARNING_TICKS = 5 * TICKS_PER_SECOND;
const SPELLS = ["Fogged", "Rushed", "Shielded"];

const NOTICES: Record<number, { name: string; text: string; colour: string } | undefined> = {
  [EVENT.hurry]: { name: "Hurry", text: "Hurry! Short shot clock", colour: "#ff9a3c" },
  [EVENT.carnival]: { name: "Carnival", text: "Carnival! Wilds and bombs", colour: "#e58cff" },
  [EVENT.green]: { name: "Green light", text: "Green light: shoot!", colour: "#45e07a" },
  [EVENT.amber]: { name: "Amber light", text: "Get ready to stop…", colour: GOLD },
  [EVENT.red]: { name: "Red light", text: "Red light: hold your fire!", colour: DANGER },
};

export const noticeOf = ({ event }: Standing) => NOTICES[event];

export interface Cabinet {
  field: Playfield;
  title: string;
  score: number;
  background?: Item;
  /** Present on the player's own. */
  gunner?: Gunner;
}

export interface Instant {
  standing: Standing;
  tick: number;
  nowMs: number;
  device: Device;
}

export function drawCabinet(context: CanvasRenderingContext2D, cabinet: Cabinet, instant: Instant): void {
  const { field, gunner, title, score, background } = cabinet;
  const { standing, tick, nowMs } = instant;
  const notice = noticeOf(standing);
  panel(context, FULL, 0.5, notice?.colour ?? RIM);
  panel(context, { x: 0, y: -1.35, width: WIDTH, height: 1 }, 0.3, WELL);
  const heading = gunner && notice ? `${title} · ${notice.name}` : title;
  write(context, heading, 0.3, -0.85, { size: 0.56, colour: TEXT, align: "left", maxWidth: WIDTH - 3.2 });
  write(context, formatCount(score), WIDTH - 0.3, -0.85, { size: 0.62, colour: GOLD, align: "right", maxWidth: 2.4 });
  const waits = standing.stage === STAGE.waiting || standing.stage === STAGE.break || standing.event === EVENT.red;
  const looming = gunner?.told.rowsDue ? 1 : waits ? 0 : 1 - (standing.rowAt - tick) / CEILING_WARNING_TICKS;
  const reach = WIDTH * Math.min(looming, 1);
  if (reach > 0)
    panel(context, { x: (WIDTH - reach) / 2, y: -0.27, width: reach, height: 0.2 }, 0.1, looming >= 1 ? DANGER : GOLD);

  context.save();
  if (background) drawBackground(context, background, INSIDE, 0.3);
  else panel(context, INSIDE, 0.3, WELL);
  context.beginPath();
  context.rect(INSIDE.x, INSIDE.y, INSIDE.width, INSIDE.height);
  context.clip();
  drawLine(context, depthOf(field.shown) >= ROWS - 3);
  // Behind the bubbles, since those near the line matter most.
  if (notice) drawBanner(context, notice.text, notice.colour);
  const fogged = gunner !== undefined && tick < gunner.told.spells[0];
  if (gunner && !fogged && standing.stage !== STAGE.break) drawAim(context, gunner);
  drawCannon(context, cabinet, instant);
  field.draw(context, nowMs);
  if (fogged) drawFog(context, nowMs);
  context.restore();
  if (gunner) drawWarnings(context, gunner, tick);
}

function drawLine(context: CanvasRenderingContext2D, near: boolean): void {
  context.fillStyle = near ? "#ff546830" : "#ffffff0b";
  context.fillRect(0, LINE_Y, WIDTH, INSIDE.height - LINE_Y);
  context.fillStyle = near ? DANGER : "#ff546880";
  for (let x = 0.1; x < WIDTH; x += 0.5) context.fillRect(x, LINE_Y, 0.3, 0.06);
}

function drawAim(context: CanvasRenderingContext2D, { face, aim, magazine: [loaded], field }: Gunner): void {
  const { path, slot } = trace(field.shown, aim);
  const colour = tintOf(loaded || face.loaded);
  for (let distance = 1.9, dot; (dot = along(path, distance)); distance += 0.48) {
    panel(context, { x: dot.x - 0.08, y: dot.y - 0.08, width: 0.16, height: 0.16 }, 0.08, colour);
  }
  if (!field.isFlying) dial(context, centre(field.shown, slot), RADIUS - 0.05, 1, colour, 0.07);
}

function drawCannon(context: CanvasRenderingContext2D, { field, gunner }: Cabinet, instant: Instant): void {
  const face = gunner?.face ?? field.shown;
  const [loaded, next] = gunner?.magazine ?? [face.loaded, face.next];
  context.save();
  context.translate(MUZZLE.x, MUZZLE.y);
  context.rotate(leanOf(gunner?.aim ?? face.aim));
  stamp(context, CANNON, 0, 0);
  context.restore();
  drawBubble(context, loaded, MUZZLE);

  const middle = ({ x, width }: Box) => ({ x: x + width / 2, y: 12.2 });
  const [swap, power, held] = [middle(SWAP_BUTTON), middle(POWER_BUTTON), POWERS[face.power]];
  for (const button of [swap, power]) dial(context, button, 0.66, 1, "#ffffff26", 0.1);
  drawBubble(context, next, swap, 0.9);
  if (held) stamp(context, held.art, power.x, power.y, 0.95);
  if (!gunner) return;

  const { standing, tick, device } = instant;
  const { deadline, clock, charge } = gunner.told;
  const left = (deadline - (standing.event === EVENT.red ? standing.until : tick)) / clock;
  dial(context, MUZZLE, 0.84, left, left < 0.3 ? DANGER : "#6fd3ff", 0.13);
  dial(context, power, 0.66, held ? 1 : charge / 100, held?.hostile ? DANGER : GOLD, 0.12);
  const caption = (name: string, key: string, button: string) =>
    ({ touch: name, desk: `${name} · ${key}`, pad: `${name} · ${button}` })[device];
  write(context, caption("Swap", "E", "B"), swap.x, 13.2, { size: 0.36, colour: QUIET });
  write(context, caption(held?.name ?? "Power", "Q", "X"), power.x, 13.2, { size: 0.36, colour: held ? GOLD : QUIET });
}

function drawFog(context: CanvasRenderingContext2D, nowMs: number): void {
  for (let bank = 0; bank < 7; bank++) {
    const x = Math.sin(nowMs / 1400 + bank * 2.1) * 2 - 0.5;
    panel(context, { x, y: bank * 1.4 - 0.4, width: WIDTH + 1, height: 2 }, 1, "#b9c6dba0");
  }
}

/** What is about to land, and what the player is under. */
function drawWarnings(context: CanvasRenderingContext2D, { face, told }: Gunner, tick: number): void {
  if (face.incoming > 0) {
    panel(context, { x: 0.2, y: LINE_Y + 0.2, width: 3, height: 0.62 }, 0.31, DANGER);
    write(context, `${face.incoming} incoming`, 1.7, LINE_Y + 0.51, { size: 0.4, colour: "#fff" });
  }
  const spells = told.spells.flatMap((until, index) => (tick < until ? [SPELLS[index]] : [])).join(", ");
  write(context, spells, WIDTH - 0.3, LINE_Y + 0.51, { size: 0.42, colour: GOLD, align: "right", maxWidth: 3.4 });
}

/** A line of news across the board, just above the line. */
export function drawBanner(context: CanvasRenderingContext2D, text: string, colour: string, y = LINE_Y - 0.6): void {
  context.globalAlpha = 0.88;
  panel(context, { x: 0.7, y: y - 0.42, width: WIDTH - 1.4, height: 0.84 }, 0.42, colour);
  context.globalAlpha = 1;
  write(context, text, WIDTH / 2, y, { size: 0.5, colour: WELL, maxWidth: WIDTH - 2, weight: 900 });
}
