import { drawBackground } from "../../app/cosmetics/fabric";
import { context2d } from "../../app/dom";
import { panel, write } from "../../app/render/sketch";
import type { Item } from "../../gen/throng/v1/progress_pb";
import { DANGER, QUIET, TEXT, WELL } from "./art";
import { LINE_Y, type Place, SMALL } from "./layout";
import { drawBubble } from "./playfield";
import { centre, ROWS, WIDTH } from "./shot";
import { type Contestant, decodeFace, depthOf } from "./state";

const LEGIBLE_UNIT_PX = 4.5;

/** A rival's board in small. It is painted again only when it changes. */
export class Miniature {
  private readonly canvas = document.createElement("canvas");
  private painted: unknown;
  private background: Item | undefined;

  draw(
    context: CanvasRenderingContext2D,
    rival: Contestant,
    { box, unit }: Place,
    density: number,
    background?: Item,
  ): void {
    const { canvas } = this;
    const [width, height] = [Math.ceil(box.width * density), Math.ceil(box.height * density)];
    if (this.painted !== rival.entity.state || this.background !== background || canvas.width !== width) {
      this.background = background;
      this.painted = rival.entity.state;
      Object.assign(canvas, { width, height });
      const own = context2d(canvas);
      own.scale(width / SMALL.width, height / SMALL.height);
      own.translate(-SMALL.x, -SMALL.y);
      paintRival(own, rival, unit >= LEGIBLE_UNIT_PX, background);
    }
    context.drawImage(canvas, box.x, box.y, box.width, box.height);
  }
}

export function nameOf({ entity: { label } }: Contestant): string {
  return label ? `${label.name}${label.bot ? " (bot)" : ""}` : "Gone";
}

function paintRival(context: CanvasRenderingContext2D, rival: Contestant, named: boolean, background?: Item): void {
  const face = decodeFace(rival.entity.state.data);
  const out = rival.placing > 1;
  if (background && !out) drawBackground(context, background, SMALL, 0.8);
  else panel(context, SMALL, 0.8, WELL);
  if (!out && depthOf(face) >= ROWS - 3) panel(context, SMALL, 0.8, "#7d2036d8");
  context.globalAlpha = out ? 0.16 : 1;
  face.slots.forEach((bubble, slot) => drawBubble(context, bubble, centre(face, slot)));
  context.fillStyle = DANGER;
  context.fillRect(0, LINE_Y, WIDTH, 0.1);
  context.globalAlpha = 1;
  if (out) write(context, String(rival.placing), WIDTH / 2, 5.5, { size: 5, colour: QUIET });
  if (named)
    write(context, nameOf(rival), WIDTH / 2, 11.8, {
      size: 1.35,
      colour: out ? QUIET : TEXT,
      maxWidth: WIDTH - 0.3,
      weight: 600,
    });
}
