import { Container } from "pixi.js";
import { coatOn } from "../../app/cosmetics/coat";
import { WREATH_REACH } from "../../app/cosmetics/effects";
import { colourOf, WHITE } from "../../app/render/colours";
import type { Attire, Figure, Layers, Moment } from "../../app/render/game-art";
import { NamePlate } from "../../app/render/name-plate";
import type { Burst } from "../../app/render/particles";
import { type Piece, PieceSet } from "../../app/render/piece";
import { Arrival, pop } from "../../app/render/pops";
import { speaker } from "../../app/sound/speaker";
import type { Entity } from "../../client/entity";
import { SHARD } from "./board";
import { BADGES, coatOf, DISC, RIM, RUNNER_RADIUS } from "./looks";
import { SHATTERING } from "./sounds";

const SHATTER: Burst = { art: SHARD, count: 14, lifeMs: 800, distance: 150, scale: [0.9, 0.2], spin: 5 };

export class RunnerFigure implements Figure {
  readonly attire: Attire;

  private readonly root = new Container();
  private readonly pieces = new PieceSet();
  private readonly badge: Piece | undefined;
  private readonly plate: NamePlate;
  private readonly arrival: Arrival;
  private readonly colour: number;

  constructor(
    private readonly entity: Entity,
    layers: Layers,
    moment: Moment,
  ) {
    const { player = 0, look = 0 } = entity.label ?? {};
    this.colour = colourOf(player);
    layers.actors.addChild(this.root).addChild(this.pieces.add(RIM));
    const body = this.root.addChild(new Container());
    body.addChild(this.pieces.add(DISC)).tint = this.colour;
    this.attire = { wreathReach: WREATH_REACH, coat: coatOn(body, this.pieces, coatOf) };
    const badge = BADGES[look];
    this.badge = badge && this.root.addChild(this.pieces.add(badge));
    this.plate = new NamePlate(entity);
    this.arrival = new Arrival(moment);
  }

  update(moment: Moment): void {
    const { drawn } = this.entity;
    const { camera, nowMs } = moment;
    this.root.visible = camera.sees(drawn, drawn.radius + 120);
    if (!this.root.visible) return;
    const scale = drawn.radius / RUNNER_RADIUS;
    this.root.position.set(drawn.x, drawn.y);
    this.root.scale.set(scale * this.arrival.scale(nowMs));
    if (this.badge) this.badge.rotation = drawn.angle;
    this.pieces.sharpen(scale * camera.pixelsPerUnit);
    this.plate.draw(undefined, drawn.radius * 1.2, moment);
  }

  vanish(moment: Moment): void {
    const { drawn, label } = this.entity;
    moment.particles.emit({ ...SHATTER, tints: [this.colour, this.colour, WHITE] }, drawn);
    pop(moment, { ...drawn, radius: 2 * drawn.radius }, WHITE);
    speaker.playAt(SHATTERING, drawn, moment.camera);
    if (label?.player === moment.replica.player) moment.camera.shake(9);
  }

  destroy(): void {
    this.root.destroy({ children: true });
    this.plate.destroy();
  }
}
