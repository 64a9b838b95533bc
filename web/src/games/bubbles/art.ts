import { NO_BORDER } from "../../app/render/border";
import { centred, type Drawing, drawing, oval, type Pen } from "../../app/render/drawing";
import type { SceneryArt } from "../../app/render/game-art";
import { jagged, strewer } from "../../app/render/patterns";
import { RADIUS } from "./shot";
import { BUBBLE } from "./state";

export const SEA = "#0e2547";
export const WELL = "#091730";
export const RIM = "#3b6bb0";
export const GOLD = "#ffc933";
export const DANGER = "#ff5468";
export const TEXT = "#f4f1e8";
export const QUIET = "#9db6d8";

/** Each colour has a mark of its own, for those who cannot tell them apart. */
const COLOURS = [
  ["#ffb0b8", "#ff4560", "#a3122f", "M0 17C-30-4-12-24 0-9C12-24 30-4 0 17Z"],
  ["#fff3b0", "#ffc81f", "#b57500", jagged(5, 21, 21, 0.52)],
  ["#c2ffc9", "#35d461", "#0f7a35", "M0-18L18 13H-18Z"],
  ["#b8e4ff", "#2f9dff", "#124fb3", "M0-20C22 6 12 18 0 18C-12 18-22 6 0-20Z"],
  ["#ecc9ff", "#b45cff", "#6322b0", "M0-20L17 0L0 20L-17 0Z"],
  ["#ffffff", "#cfe9ee", "#6f97a3", "M-13-13H13V13H-13Z"],
] as const;

export const tintOf = (bubble: number): string =>
  COLOURS[bubble - 1]?.[1] ?? (bubble === BUBBLE.bomb ? "#ff9a3c" : "#fff");

/** Drawn 100 wide, and scaled to a slot. */
function inSlot(draw: (pen: Pen) => void): Drawing {
  return centred(0.56, (pen) => pen.placed({ scale: 0.01 }, draw));
}

const BALL = () => oval(0, 0, RADIUS * 100);

function shine(pen: Pen): void {
  pen.placed({ x: -17, y: -25, angle: -0.6 }, () => pen.fill(oval(0, 0, 14, 7), "#ffffffb8"));
  pen.line("M36 14A39 39 0 0 1 12 37", "#ffffff55", 4);
}

function coloured([light, body, dark, mark]: (typeof COLOURS)[number]): Drawing {
  return inSlot((pen) => {
    pen.fill(BALL(), pen.glow(-14, -18, 72, light, body, body, dark));
    pen.placed({ y: 4 }, () => pen.fill(mark, `${dark}99`));
    shine(pen);
  });
}

const stone = inSlot((pen) => {
  pen.shape(
    "M-20-42L18-44L43-18L44 16L20 43L-18 44L-44 18L-43-17Z",
    pen.fade(-30, -40, 30, 44, "#a9b0ba", "#525965"),
    3,
  );
  pen.line("M-20-42L-10-14L-43-17M-10-14L16 6L43-18M16 6L20 43M16 6L-22 20", "#2f343d99", 3);
});

const bomb = inSlot((pen) => {
  pen.fill(BALL(), pen.glow(-14, -18, 70, "#7b8499", "#272b38", "#0d0f16"));
  pen.line(oval(0, 0, 44), "#ff9a3c", 5);
  pen.fill(jagged(8, 27, 27, 0.45), pen.glow(0, 0, 27, "#fff7c2", "#ffb02e", "#ff5a2e"));
  shine(pen);
});

const wild = inSlot((pen) => {
  const wheel = pen.context.createConicGradient(0, 0, 0);
  [0, 1, 2, 3, 4, 0].forEach((colour, index) => wheel.addColorStop(index / 5, tintOf(colour + 1)));
  pen.fill(BALL(), wheel);
  pen.fill(BALL(), pen.glow(0, 0, 47, "#ffffffe0", "#ffffff20", "#ffffff00"));
  pen.fill(jagged(4, 28, 28, 0.68), "#fff");
  shine(pen);
});

/** By what a slot holds. */
export const BUBBLES: readonly (Drawing | undefined)[] = [undefined, ...COLOURS.map(coloured), stone, bomb, wild];

const sign = (path: string, colour: string) => inSlot((pen) => pen.line(path, colour, 10));

/** By the server's numbers. Those that are `hostile` go to a rival. */
export const POWERS: readonly ({ name: string; art: Drawing; hostile?: true } | undefined)[] = [
  undefined,
  { name: "Bomb", art: bomb },
  { name: "Wild", art: wild },
  { name: "Trim", art: sign("M-32 30H32M0 12V-32M-20-14L0-34L20-14", "#8fe573") },
  { name: "Shield", art: sign("M0-36L31-24C31 10 20 26 0 38C-20 26-31 10-31-24Z", "#6fd3ff") },
  { name: "Fog", art: sign("M-26-22H32M-36 0H22M-22 22H36", "#dfe6f2"), hostile: true },
  { name: "Rush", art: sign("M-33 0A33 33 0 1 0 33 0A33 33 0 1 0-33 0M0-17V0L13 10", "#ff9a85"), hostile: true },
  { name: "Stones", art: stone, hostile: true },
];

/** It points up, from the middle of the loaded bubble. */
export const CANNON = centred(1.7, (pen) =>
  pen.placed({ scale: 0.01 }, () => {
    pen.shape("M-50-30L-40-128H40L50-30Z", pen.fade(-50, 0, 50, 0, "#5d86c4", "#d9e9ff", "#5d86c4"), 5);
    pen.shape("M-49-146H49V-120H-49Z", pen.fade(-50, 0, 50, 0, "#d9920f", "#ffe58a", "#d9920f"), 5);
    pen.shape(oval(0, 0, 68), pen.glow(0, 0, 68, WELL, WELL, WELL, "#7ea6e0"), 5);
  }),
);

const TILE = 900;
export const SCENERY: SceneryArt = {
  ground: drawing(0, 0, TILE, TILE, (pen) => {
    pen.fill(`M0 0H${TILE}V${TILE}H0Z`, "#14376b");
    const strew = strewer(pen, TILE, 9);
    strew(14, (variety) => pen.line(oval(0, 0, 14 + 70 * variety), "#ffffff14", 5));
    strew(22, (variety) => {
      pen.context.globalAlpha = 0.55;
      pen.placed({ scale: 70 }, () => BUBBLES[1 + Math.floor(variety * 5)]?.draw(pen));
    });
  }),
  ...NO_BORDER,
};
