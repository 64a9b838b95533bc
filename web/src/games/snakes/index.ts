import { colourOf, mix, WHITE } from "../../app/render/colours";
import type { GameArt } from "../../app/render/game-art";
import { MorselFigure } from "../../app/render/morsel";
import type { Entity } from "../../client/entity";
import type { GameInfo } from "../../gen/throng/v1/game_pb";
import { LESSON } from "./lesson";
import { lookOfSkin, LOOKS, PLAIN, PORTRAIT_RADIUS, portraitOf } from "./looks";
import { FOOD, PIT } from "./pit";
import { SnakeFigure } from "./snake";
import { NIBBLE } from "./sounds";

/** The index of a food's value: 1 + the player who left it, or 0. */
const LEFT_BY = 1;

export function createArt(game: GameInfo): GameArt {
  return {
    looks: LOOKS.map(portraitOf),
    scenery: PIT,
    lesson: LESSON,
    sounds: { score: NIBBLE },
    model: (look) => ({
      radius: PORTRAIT_RADIUS,
      wreathReach: 0,
      portrait: (skin) => portraitOf(skin ? lookOfSkin(skin) : (LOOKS[look] ?? PLAIN), look),
    }),
    createFigure(entity, layers, moment) {
      switch (game.kinds[entity.kind]?.name) {
        case "snake":
          return new SnakeFigure(entity, layers);
        case "food":
          return new MorselFigure(entity, FOOD, glowOf(entity), layers.floor, moment);
        default:
          return undefined;
      }
    },
  };
}

function glowOf(food: Entity): number {
  const leftBy = food.value(LEFT_BY);
  return mix(colourOf(leftBy > 0 ? leftBy - 1 : food.id), WHITE, 0.15);
}
