import { centred, drawing, oval } from "./drawing";
import type { SceneryArt } from "./game-art";
import { rectangle } from "./patterns";

const LENGTH = 128;
const THICKNESS = 22;
const HAZE = 44;

const NOTHING = centred(50, () => undefined);

/** For scenery that is only ever the menu's backdrop. */
export const NO_BORDER: Omit<SceneryArt, "ground"> = { wall: NOTHING, corner: NOTHING, outside: "#000" };

/** A plain rail around the arena, with a post at each corner. The colours are #rrggbb. */
export function railing(light: string, dark: string, haze: string): Pick<SceneryArt, "wall" | "corner"> {
  return {
    wall: drawing(0, -THICKNESS - 4, LENGTH, THICKNESS + 4 + HAZE, (pen) => {
      pen.fill(rectangle(0, 0, LENGTH, HAZE), pen.fade(0, 0, 0, HAZE, `${haze}70`, `${haze}20`, `${haze}00`));
      pen.fill(rectangle(0, -THICKNESS, LENGTH, THICKNESS), pen.fade(0, -THICKNESS, 0, 0, dark, light, light, dark));
      pen.line(`M0 ${-0.6 * THICKNESS}H${LENGTH}`, "#ffffff70", 3);
    }),
    corner: centred(48, (pen) => {
      const middle = -THICKNESS / 2;
      pen.fill(oval(middle, middle, 32), dark);
      pen.fill(oval(middle, middle, 26), pen.glow(middle - 6, middle - 6, 30, "#fff", light, light));
    }),
  };
}
