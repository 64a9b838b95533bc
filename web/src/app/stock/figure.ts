import { Container } from "pixi.js";
import type { Entity } from "../../client/entity";
import { type EntityKind, type Look, Shape } from "../../gen/throng/v1/game_pb";
import type { Item } from "../../gen/throng/v1/progress_pb";
import { coatOn } from "../cosmetics/coat";
import { WREATH_REACH } from "../cosmetics/effects";
import { BLACK, colourOf, ownerColour, WHITE } from "../render/colours";
import type { Drawing } from "../render/drawing";
import type { Attire, Figure, Layers, Moment } from "../render/game-art";
import { NamePlate } from "../render/name-plate";
import { type Piece, PieceSet } from "../render/piece";
import { Arrival, pop } from "../render/pops";
import { speaker } from "../sound/speaker";
import { CUES } from "../sound/tones";
import { ART_RADIUS, FACE, OWNER_RING } from "./shapes";
import { drawTrail } from "./trail-line";

const HURT_MS = 160;
const HURT_TINT = 0xff7a6b;
const MAX_POP_RADIUS = 60;
/** Room for a name, and for a picture that is wider than its entity. */
const MARGIN = 120;

/** How one kind of entity is drawn. */
export interface Costume {
  kind: EntityKind;
  look: Look;
  shape: Drawing;
  picture: Drawing | undefined;
  aimedPicture: Drawing | undefined;
  /** Whether the game's aim is apart from the heading. */
  aims: boolean;
  /** Whether it stands for a player, and so wears their outfit. */
  dressed: boolean;
  coat: (skin: Item) => Drawing;
}

/** Shows an entity as its kind's `Look` says. */
export class StockFigure implements Figure {
  attire: Attire | false = false;

  private readonly root = new Container();
  private readonly underfoot = new Container();
  private readonly pieces = new PieceSet();
  private readonly headed: Container[] = [];
  private readonly aimed: Piece[] = [];
  private readonly plate: NamePlate | undefined;
  private readonly arrival: Arrival;
  private readonly colour: number;
  private bar: number | undefined;
  private hurtAtMs = -Infinity;

  constructor(
    private readonly entity: Entity,
    private readonly costume: Costume,
    layers: Layers,
    moment: Moment,
  ) {
    const { look } = costume;
    this.colour = look.colour ?? (entity.label ? ownerColour(entity.label) : colourOf(entity.id));
    this.dress(costume);
    // Players are on top, and otherwise earlier kinds.
    this.root.zIndex = (look.named ? 1 : -1) - entity.kind / 1000;
    layers.floor.addChild(this.underfoot);
    layers.actors.addChild(this.root);
    if (look.named || look.bar !== undefined) this.plate = new NamePlate(entity, look.named);
    this.arrival = new Arrival(moment);
  }

  update(moment: Moment): void {
    const { entity, root, underfoot, plate } = this;
    const { drawn } = entity;
    const { camera, nowMs } = moment;
    this.noticeHurt(moment);
    drawTrail(entity.drawnTrail(), drawn.radius, this.colour, moment);
    root.visible = underfoot.visible = camera.sees(drawn, 2 * drawn.radius + MARGIN);
    if (!root.visible) return;

    const scale = drawn.radius / ART_RADIUS;
    // A shot is gone before it could grow.
    const grown = entity.track.speed > 0 ? 1 : this.arrival.scale(nowMs);
    for (const part of [root, underfoot]) {
      part.position.set(drawn.x, drawn.y);
      part.scale.set(scale * grown);
    }
    for (const piece of this.headed) piece.rotation = drawn.angle;
    for (const piece of this.aimed) piece.rotation = drawn.aim;
    root.tint = nowMs - this.hurtAtMs < HURT_MS ? HURT_TINT : WHITE;
    this.pieces.sharpen(scale * camera.pixelsPerUnit);
    plate?.draw(this.bar, drawn.radius * 1.45 + 8, moment);
  }

  vanish(moment: Moment): void {
    const { drawn } = this.entity;
    pop(moment, { ...drawn, radius: Math.min(drawn.radius + 4, MAX_POP_RADIUS) }, this.colour);
    if (this.costume.dressed) speaker.playAt(CUES.burst, drawn, moment.camera);
  }

  destroy(): void {
    for (const part of [this.root, this.underfoot]) part.destroy({ children: true });
    this.plate?.destroy();
  }

  private dress({ kind, look, shape, picture, aimedPicture, aims, dressed, coat }: Costume): void {
    const { pieces, root, underfoot } = this;
    const ringed = picture && look.colour === undefined && this.entity.label;
    if (ringed) underfoot.addChild(pieces.add(OWNER_RING)).tint = this.colour;
    const shadow = underfoot.addChild(pieces.add(picture ?? shape, 3, 5));
    Object.assign(shadow, { tint: BLACK, alpha: 0.25 });
    const body = root.addChild(new Container());
    body.addChild(pieces.add(picture ?? shape)).tint = picture ? WHITE : this.colour;
    // An author's picture is left as it is.
    if (dressed) this.attire = { wreathReach: WREATH_REACH, coat: picture ? undefined : coatOn(body, pieces, coat) };
    // A square kind collides upright, and a circle would only turn its highlight.
    if (!kind.square && (picture || look.shape !== Shape.CIRCLE)) this.headed.push(shadow, body);

    if (aimedPicture) this.aimed.push(root.addChild(pieces.add(aimedPicture)));
    else if (look.named && !picture) (aims ? this.aimed : this.headed).push(root.addChild(pieces.add(FACE)));
  }

  private noticeHurt({ nowMs, catchingUp, camera }: Moment): void {
    const index = this.costume.look.bar;
    if (index === undefined) return;
    const bar = Math.min(this.entity.value(index) / 100, 1);
    if (bar < (this.bar ?? 0) && !catchingUp) {
      this.hurtAtMs = nowMs;
      speaker.playAt(CUES.hurt, this.entity.drawn, camera);
    }
    this.bar = bar;
  }
}
