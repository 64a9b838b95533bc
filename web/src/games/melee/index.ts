import { centred } from "../../app/render/drawing";
import type { GameArt } from "../../app/render/game-art";
import type { GameInfo } from "../../gen/throng/v1/game_pb";
import { FIELD } from "./art/field";
import { BODY_RADIUS } from "./art/materials";
import { drawFighter, LOOKS, portraitOf, trailOf } from "./art/outfit";
import { FighterFigure, WREATH_REACH } from "./fighter";
import { LESSON, TEAM_LESSON } from "./lesson";
import { CoinFigure, HorseFigure, ShieldFigure } from "./pickups";
import { rulesOf } from "./rules";
import { CHINK, SWING } from "./sounds";

export function createArt(game: GameInfo): GameArt {
  const rules = rulesOf(game);
  const trail = trailOf(rules.reach * BODY_RADIUS, rules.halfArc);
  return {
    looks: LOOKS.map(portraitOf),
    scenery: FIELD,
    lesson: game.rounds ? TEAM_LESSON : LESSON,
    sounds: { score: CHINK, actions: [SWING] },
    model: (look) => ({
      radius: BODY_RADIUS,
      wreathReach: WREATH_REACH,
      portrait: (skin) =>
        centred(132, (pen) =>
          pen.placed({ angle: -Math.PI / 2 }, () => drawFighter(pen, LOOKS[look] ?? LOOKS[0], skin)),
        ),
    }),
    repeatMs: () => rules.cooldownMs,
    createFigure(entity, _layers, moment) {
      switch (game.kinds[entity.kind]?.name) {
        case "fighter":
          return new FighterFigure(entity, rules, trail, moment);
        case "coin":
          return new CoinFigure(entity, moment);
        case "shield":
          return new ShieldFigure(entity, moment);
        case "horse":
          return new HorseFigure(entity, moment);
        default:
          return undefined;
      }
    },
  };
}
