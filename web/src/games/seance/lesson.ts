import { oval, type Pen } from "../../app/render/drawing";
import { drawArrow, drawAt, lessonStep } from "../../app/render/lesson";
import { dial, write } from "../../app/render/sketch";
import { INK, MARKER, SERIF } from "./art";

const WOOD = "#dfb673";

function hand(pen: Pen, fromX: number, x: number, y: number, colour: string): void {
  pen.line(`M${fromX} 0L${x} ${y}`, colour, 1.5);
  pen.line(oval(x, y, 6), colour, 3);
}

export const LESSON = [
  lessonStep("Pull the marker toward you", WOOD, (pen) => {
    drawAt(pen, MARKER, -42, 0, 0.38);
    drawArrow(pen, -4, 0, 40);
    hand(pen, 48, 54, 0, "#167a98");
  }),
  lessonStep("It follows all hands at once", WOOD, (pen) => {
    hand(pen, -14, -62, -22, "#167a98");
    hand(pen, 14, 60, -26, "#98166a");
    hand(pen, 14, 56, 28, "#4a7a16");
    drawAt(pen, MARKER, 0, 0, 0.38);
  }),
  lessonStep("Rest on a letter to spell it", WOOD, (pen) => {
    "GHI".split("").forEach((letter, index) => {
      write(pen.context, letter, 54 * (index - 1), 0, { size: 24, colour: INK, family: SERIF });
    });
    drawAt(pen, MARKER, 0, 0, 0.42);
    dial(pen.context, { x: 0, y: 0 }, 17, 0.7, "#8ff5e0", 3.5);
  }),
];
