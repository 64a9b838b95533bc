import { BURST_MS, type Disc, FLIGHT_MS, putBurst, putOn, putSending } from "../../app/cosmetics/effects";
import { reducedMotion } from "../../app/dom";
import type { Box } from "../../app/render/drawing";
import type { Point } from "../../client/motion";
import type { Item } from "../../gen/throng/v1/progress_pb";
import type { Place } from "./layout";
import { drawBubble } from "./playfield";
import { BUBBLE, type Contestant } from "./state";

const PLAIN_MS = 550;

interface Sending {
  item: Item | undefined;
  from: Place;
  /** None for a rival's, so that nothing which can be bought flies over the player's board. */
  to: Place | undefined;
  atMs: number;
}

/** Shows attacks: the player's own as they fly to their victim, and a rival's as they leave its board. */
export class Sendings {
  private shown: Sending[] = [];
  private readonly attacks = new Map<number, number>();

  launch(item: Item | undefined, from: Place, to: Place, nowMs: number): void {
    this.shown.push({ item, from, to, atMs: nowMs });
  }

  watch({ seat, attacks }: Contestant, item: Item | undefined, from: Place, nowMs: number): void {
    if (item && attacks !== (this.attacks.get(seat) ?? attacks))
      this.shown.push({ item, from, to: undefined, atMs: nowMs });
    this.attacks.set(seat, attacks);
  }

  /** `own` is the board that the player is playing on, if any. */
  draw(context: CanvasRenderingContext2D, own: Box | undefined, nowMs: number): void {
    this.shown = this.shown.filter(({ atMs }) => nowMs - atMs < FLIGHT_MS + BURST_MS);
    for (const { item, from, to, atMs } of this.shown) {
      const ageMs = nowMs - atMs;
      if (item && to) putSending(putOn(context), item, middleOf(from), middleOf(to), ageMs);
      else if (item && ageMs < BURST_MS)
        outside(context, own, () => putBurst(putOn(context), item, middleOf(from), ageMs));
      else if (to && ageMs < PLAIN_MS) drawPlain(context, middleOf(from), middleOf(to), from.unit, ageMs / PLAIN_MS);
    }
  }
}

function outside(context: CanvasRenderingContext2D, box: Box | undefined, draw: () => void): void {
  context.save();
  if (box) {
    context.beginPath();
    context.rect(0, 0, innerWidth, innerHeight);
    context.rect(box.x, box.y, box.width, box.height);
    context.clip("evenodd");
  }
  draw();
  context.restore();
}

/** Its radius keeps a burst within about that board. */
function middleOf({ box }: Place): Disc {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, radius: Math.min(box.width / 7, 26) };
}

function drawPlain(context: CanvasRenderingContext2D, from: Point, to: Point, unit: number, share: number): void {
  for (let tail = 4; tail >= 0 && !reducedMotion.matches; tail--) {
    const gone = Math.max(share - tail * 0.04, 0) ** 2;
    const at = { x: from.x + (to.x - from.x) * gone, y: from.y + (to.y - from.y) * gone };
    drawBubble(context, BUBBLE.wild, at, unit * (0.8 - tail * 0.14));
  }
}
