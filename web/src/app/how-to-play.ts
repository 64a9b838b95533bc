import type { GameInfo } from "../gen/throng/v1/game_pb";
import { schemeOf } from "./controls/scheme";
import { button, element } from "./dom";
import { paint } from "./render/drawing";
import type { GameArt } from "./render/game-art";
import { Sheet } from "./sheet";

const PIXELS_PER_UNIT = 2.5;

/** The game's pictures, or its tagline if it has none. */
export function lessonOf({ tagline }: GameInfo, { lesson }: GameArt): HTMLElement {
  if (!lesson) return element("p", "lesson", tagline);
  const steps = lesson.map(({ text, picture }) =>
    element("li", "", Object.assign(paint(picture, PIXELS_PER_UNIT), { ariaHidden: "true" }), text),
  );
  return element("ol", "lesson", ...steps);
}

/** A list for each device, of which the style sheet shows the one in use. */
export function hintsOf(game: GameInfo, { scheme = schemeOf(game) }: GameArt): HTMLElement[] {
  return Object.entries(scheme.hints).map(([device, hints]) =>
    element(
      "ul",
      `hints for-${device}`,
      ...hints.map(([how, what]) => element("li", "", element("kbd", "", how), what)),
    ),
  );
}

export function openHowToPlay(game: GameInfo, art: GameArt): void {
  const done = Object.assign(
    button("Got it", () => sheet.close(), "primary modest"),
    { autofocus: true },
  );
  const sheet: Sheet = new Sheet(`How to play ${game.title}`, lessonOf(game, art), ...hintsOf(game, art), done);
  sheet.root.classList.add("wide");
}
