import type { Point } from "../../client/motion";
import { BLACK, mix } from "../render/colours";
import type { Moment } from "../render/game-art";
import { DROP } from "../render/pops";
import { STRIP } from "../render/quads";

const DROP_RADIUS = 15;
/** The share of the width that is not outline. */
const CORE = 0.84;

/** A thick, outlined line with round joints. Only the part on the screen is laid out. */
export function drawTrail(path: readonly Point[], radius: number, colour: number, moment: Moment): void {
  stroke(path, radius, mix(colour, BLACK, 0.62), moment);
  stroke(path, radius * CORE, mix(colour, BLACK, 0.12), moment);
}

function stroke(path: readonly Point[], radius: number, tint: number, { camera, quads: { floor } }: Moment): void {
  const scale = radius / DROP_RADIUS;
  path.forEach((to, index) => {
    const from = path[index - 1];
    if (!from) return;
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    if (!camera.sees(to, length + radius)) return;
    floor.put(STRIP, tint).at(from.x, from.y, Math.atan2(to.y - from.y, to.x - from.x), length, 2 * radius);
    floor.draw(DROP, scale * camera.pixelsPerUnit, tint).at(to.x, to.y, 0, scale);
  });
}
