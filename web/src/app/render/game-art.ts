import type { Container } from "pixi.js";
import type { Entity } from "../../client/entity";
import type { Replica } from "../../client/replica";
import type { GameInfo } from "../../gen/throng/v1/game_pb";
import type { Item } from "../../gen/throng/v1/progress_pb";
import type { Scheme } from "../controls/scheme";
import type { Cue } from "../sound/tones";
import type { Camera } from "./camera";
import type { Crowd } from "./crowd";
import type { Drawing } from "./drawing";
import type { LessonStep } from "./lesson";
import type { Particles } from "./particles";
import type { Quads } from "./quads";
import type { ScreenMaker } from "./screen";

/** Where the app gets each game's art. */
export interface ArtLibrary {
  load(game: GameInfo): Promise<GameArt>;
  /** A small square picture for the game picker, if the game has one. */
  cardUrl(game: GameInfo): string | undefined;
}

/** What a game's folder gives the app. */
export interface GameArt {
  /** A square portrait for each of `GameInfo.looks`. */
  looks: readonly Drawing[];
  scenery: SceneryArt;
  /** How to play, in up to three pictures. Without it, the game's tagline is shown. */
  lesson?: readonly LessonStep[];
  /** In place of the stock sounds for a gain in score, and for each of `GameInfo.actions`. */
  sounds?: { score?: Cue; actions?: readonly Cue[] };
  /** In place of the controls that `GameInfo` gives. */
  scheme?: Scheme;
  /** The figure that the wardrobe shows items on. */
  model?(look: number): Model;
  /** The time between two of an action while its control is held. Without one, it acts once a press. */
  repeatMs?(action: number): number | undefined;
  /** Undefined for a kind that this code does not know, as after a deploy. */
  createFigure?(entity: Entity, layers: Layers, moment: Moment): Figure | undefined;
  /** Takes the place of figures, the camera and the stock controls. The scenery is then only the menu's backdrop. */
  createScreen?: ScreenMaker;
}

export interface Model extends Pick<Attire, "wreathReach"> {
  /** The body's radius in the portrait's units. */
  radius: number;
  portrait(skin: Item | undefined): Drawing;
}

export interface SceneryArt {
  /** A seamless tile, in world units. */
  ground: Drawing;
  /** Repeats along x, with the arena's edge at y = 0 and the outside above. */
  wall: Drawing;
  corner: Drawing;
  /** Laid over the ground beyond the wall. */
  outside: string;
}

/** For sprites that last from one picture to the next. From bottom to top, in world units. */
export interface Layers {
  floor: Container;
  actors: Container;
}

/** The picture that is being drawn. */
export interface Moment {
  nowMs: number;
  elapsedMs: number;
  /** Set when the last picture is old, as in a tab that was hidden: changes since then are not news. */
  catchingUp: boolean;
  replica: Replica;
  camera: Camera;
  crowd: Crowd;
  particles: Particles;
  /** For what is laid out anew in each picture. Each lies over the layer of its name, and the labels over everything. */
  quads: Record<keyof Layers | "labels", Quads>;
}

/** How a figure wears its player's skin. Its outline, heading and team must stay as plain as without one. */
export interface Attire {
  /** How far out the skin's motifs circle it, in its radii; 0 where they would blur its size. */
  wreathReach: number;
  /** Puts the skin on the body, or takes it off. */
  coat?(skin: Item | undefined): void;
}

/** How one entity is shown. */
export interface Figure {
  /** One that has an owner gets that player's trail and wreath, unless this is false, as for a shot. */
  readonly attire?: Attire | false;
  update(moment: Moment): void;
  /** Shows the player's own action, without waiting for the server. */
  act?(action: number, nowMs: number): void;
  /** Called before `destroy`, if the entity came to an end where the player could see it. */
  vanish?(moment: Moment): void;
  destroy?(): void;
}
