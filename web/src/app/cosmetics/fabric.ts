// An item as a surface: the cloth of a skin, and the backdrop of a board.
import type { Item } from "../../gen/throng/v1/progress_pb";
import { BLACK, css, mix, WHITE } from "../render/colours";
import { type Box, drawing, oval, type Pen } from "../render/drawing";
import { jagged, rectangle, repeatable } from "../render/patterns";
import { stamp } from "../render/sketch";
import { drawMotif, MOTIF_RADIUS, perItem } from "./motifs";

/** A round patch of a skin: one large motif in a circle of small ones. */
export function drawMedallion(pen: Pen, skin: Item, radius: number): void {
  const shade = (share: number) => css(mix(skin.colour, BLACK, share));
  pen.placed({ scale: radius / 50 }, () => {
    pen.fill(oval(0, 0, 50), pen.glow(0, 0, 50, shade(0.1), shade(0.5), shade(0.68)));
    pen.fill(jagged(12, 49, 49, 0.6), `${css(skin.accent)}30`);
    pen.line(oval(0, 0, 48.5), css(skin.accent), 3);
    for (let index = 0; index < 8; index++) {
      pen.placed({ angle: (index * Math.PI) / 4 }, () =>
        pen.placed({ y: -36, scale: 0.75 }, () => drawMotif(pen, skin)),
      );
    }
    pen.placed({ scale: 2.2 }, () => drawMotif(pen, skin));
  });
}

const [WIDTH, HEIGHT] = [100, 140];
const DEEP = 0x070c1c;
/** No channel of a backdrop's ground is brighter. */
const BRIGHTEST = 0x70;

/** It stays dim whatever the item's colours, so that what lies on it is as plain to see as ever. */
const backdropOf = perItem((item) =>
  drawing(0, 0, WIDTH, HEIGHT, (pen) => {
    const dimming = Math.min(BRIGHTEST / Math.max(...[16, 8, 0].map((shift) => (item.colour >> shift) & 0xff)), 1);
    const deep = (share: number) => css(mix(DEEP, item.colour, share * dimming));
    // The item's own colour is the ground's here.
    const lit = { ...item, colour: item.accent, accent: WHITE };
    const whole = rectangle(0, 0, WIDTH, HEIGHT);
    pen.fill(whole, pen.fade(0, 0, 0, HEIGHT, deep(0.35), deep(0.65), deep(1)));
    pen.placed({ x: WIDTH / 2, y: HEIGHT - 12 }, () => {
      const accent = css(item.accent);
      pen.fill(jagged(14, 150, 150, 0.86), pen.glow(0, 0, 130, `${accent}38`, `${accent}14`, `${accent}00`));
    });
    const random = repeatable(7919);
    for (let index = 0; index < 35; index++) {
      const [x, y] = [((index % 5) + random()) * 20, (Math.floor(index / 5) + random()) * 20];
      pen.context.globalAlpha = 0.12 + 0.26 * (y / HEIGHT);
      pen.placed({ x, y, angle: random() - 0.5, scale: 0.2 + 0.35 * random() }, () => drawMotif(pen, lit));
      pen.fill(oval(random() * WIDTH, random() * HEIGHT, 0.45), css(WHITE));
    }
    pen.context.globalAlpha = 0.2;
    pen.placed({ x: WIDTH / 2, y: 72, scale: 27 / MOTIF_RADIUS }, () => drawMotif(pen, lit));
  }),
);

export function drawBackground(context: CanvasRenderingContext2D, item: Item, box: Box, cornerRadius: number): void {
  const scale = Math.max(box.width / WIDTH, box.height / HEIGHT);
  context.save();
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, cornerRadius);
  context.clip();
  stamp(context, backdropOf(item), box.x + (box.width - WIDTH * scale) / 2, box.y + box.height - HEIGHT * scale, scale);
  context.restore();
}
