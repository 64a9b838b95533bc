// Ways to draw straight onto a 2D canvas.
import type { Point } from "../../client/motion";
import { type Box, type Drawing, paint } from "./drawing";

const painted = new WeakMap<Drawing, Map<number, HTMLCanvasElement>>();

/** Draws art that is painted once for each size that it is seen at, in steps of a quarter. */
export function stamp(context: CanvasRenderingContext2D, art: Drawing, x: number, y: number, scale = 1): void {
  const { a, b } = context.getTransform();
  const step = Math.ceil(Math.log(Math.hypot(a, b) * Math.max(scale, 1e-3)) / Math.log(1.25));
  const sizes = painted.get(art) ?? new Map<number, HTMLCanvasElement>();
  const image = sizes.get(step) ?? paint(art, 1.25 ** step);
  painted.set(art, sizes.set(step, image));
  const { box } = art;
  context.drawImage(image, x + box.x * scale, y + box.y * scale, box.width * scale, box.height * scale);
}

export interface Lettering {
  size: number;
  colour: string;
  align?: CanvasTextAlign;
  maxWidth?: number;
  family?: string;
  weight?: number;
}

/** Text about its middle line. Too wide, it is set smaller. */
export function write(context: CanvasRenderingContext2D, text: string, x: number, y: number, style: Lettering): void {
  const { size, colour, align = "center", maxWidth, family = "system-ui, sans-serif", weight = 800 } = style;
  context.save();
  // Browsers round tiny font sizes, whatever the transform.
  context.font = `${weight} 20px ${family}`;
  const scale = Math.min(size / 20, maxWidth === undefined ? Infinity : maxWidth / context.measureText(text).width);
  context.translate(x, y);
  context.scale(scale, scale);
  Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  context.fillText(text, 0, 1);
  context.restore();
}

export function panel(context: CanvasRenderingContext2D, box: Box, radius: number, fill: string): void {
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, radius);
  context.fillStyle = fill;
  context.fill();
}

/** An arc clockwise from the top. */
export function dial(
  context: CanvasRenderingContext2D,
  { x, y }: Point,
  radius: number,
  share: number,
  colour: string,
  width: number,
): void {
  if (share <= 0) return;
  context.beginPath();
  context.arc(x, y, radius, -Math.PI / 2, Math.PI * (2 * Math.min(share, 1) - 0.5));
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  context.stroke();
}
