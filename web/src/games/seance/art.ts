import { NO_BORDER } from "../../app/render/border";
import { centred, drawing, oval, type Pen } from "../../app/render/drawing";
import type { SceneryArt } from "../../app/render/game-art";
import { jagged, repeatable, strewer } from "../../app/render/patterns";

export const INK = "#33190c";
export const CANDLE = "#ffd98a";
export const SERIF = 'Georgia, "Times New Roman", serif';
export const HALF = { width: 520, height: 370 };
export const LENS_RADIUS = 40;

function slab(inset: number, radius: number): Path2D {
  const path = new Path2D();
  path.roundRect(inset - HALF.width, inset - HALF.height, 2 * (HALF.width - inset), 2 * (HALF.height - inset), radius);
  return path;
}

function grain(pen: Pen): void {
  const random = repeatable(13);
  for (let y = -HALF.height; y < HALF.height; y += 5 + 12 * random()) {
    const [first, second] = [random(), random()].map((share) => y + 50 * (share - 0.5));
    pen.line(`M-530 ${y}C-180 ${first ?? y} 180 ${second ?? y} 530 ${y}`, "#5a300f14", 1 + 3 * random());
  }
}

function eye(pen: Pen): void {
  pen.line("M-62 0Q0-48 62 0Q0 48-62 0Z", INK, 3);
  pen.line(oval(0, 0, 20), INK, 3);
  pen.fill(oval(0, 0, 9), INK);
  for (let ray = -3; ray <= 3; ray++) pen.placed({ angle: ray * 0.36, y: 14 }, () => pen.line("M0-52V-66", INK, 2.5));
}

/** The board without its lettering, which the server lays out. */
export const BOARD = drawing(-HALF.width, -HALF.height, 2 * HALF.width, 2 * HALF.height, (pen) => {
  pen.fill(slab(0, 46), "#3a1e10");
  pen.fill(slab(9, 38), pen.glow(0, -20, 660, "#f0d49c", "#dfb673", "#b57f3f", "#74431c"));
  pen.within(slab(9, 38), () => grain(pen));
  pen.line(slab(22, 28), INK, 3);
  pen.line(slab(29, 22), `${INK}88`, 1.2);
  pen.placed({ y: -278 }, eye);
  pen.placed({ x: -440, y: -288 }, () => {
    pen.fill(jagged(12, 38, 38, 0.36), INK);
    pen.fill(oval(0, 0, 19), "#d9ac68");
    pen.fill(oval(0, 0, 14), INK);
  });
  pen.placed({ x: 440, y: -288 }, () => pen.fill("M2-32A32 32 0 1 1-26 19A30 30 0 0 0 2-32Z", INK));
  for (const [x, y, size] of [
    [170, -285, 11],
    [215, -305, 7],
    [440, 285, 24],
    [400, 312, 9],
    [465, 240, 8],
    [70, 280, 7],
    [0, 280, 17],
  ] as const) {
    for (const side of [-1, 1]) pen.placed({ x: x * side, y }, () => pen.fill(jagged(4, size, size, 0.68), INK));
  }
  pen.line("M-370 208Q-185 196 0 208T370 208", `${INK}99`, 2);
});

const HEART = "M0-92C26-70 84 8 78 58C74 98 24 104 0 84C-24 104-74 98-78 58C-84 8-26-70 0-92Z";

/** Its lens is at its origin, and is open, so that the letter shows. */
export const MARKER = centred(120, (pen) => {
  const body = new Path2D(HEART);
  body.addPath(oval(0, 0, LENS_RADIUS));
  const { context } = pen;
  pen.placed({ x: 5, y: 9 }, () => {
    context.fillStyle = "#1a0a0455";
    context.fill(body, "evenodd");
  });
  context.fillStyle = pen.fade(-60, -80, 60, 100, "#6b3a52", "#2c1226");
  context.fill(body, "evenodd");
  pen.line(HEART, "#d9a94f", 3.5);
  pen.fill(oval(0, 0, LENS_RADIUS), pen.glow(-10, -12, 52, "#ffffff10", "#ffffff18", "#cfe8ff66"));
  pen.line(oval(0, 0, LENS_RADIUS), "#d9a94f", 5);
  for (const [x, y] of [
    [-44, 64],
    [44, 64],
    [0, -62],
  ] as const) {
    pen.placed({ x, y }, () => pen.fill(jagged(4, 11, 11, 0.62), "#d9a94f"));
  }
});

const TILE = 700;
export const SCENERY: SceneryArt = {
  ground: drawing(0, 0, TILE, TILE, (pen) => {
    pen.fill(`M0 0H${TILE}V${TILE}H0Z`, "#22142e");
    const strew = strewer(pen, TILE, 4);
    strew(36, (variety) => pen.fill(jagged(4, 5 + 14 * variety, 5 + 14 * variety, 0.7), "#ffd98a26"));
    strew(3, () => pen.fill("M2-32A32 32 0 1 1-26 19A30 30 0 0 0 2-32Z", "#ffd98a1c"));
  }),
  ...NO_BORDER,
};
