import { Container } from "pixi.js";
import { mix, ownerColour, WHITE } from "../../app/render/colours";
import type { Attire, Figure, Layers, Moment } from "../../app/render/game-art";
import { NamePlate } from "../../app/render/name-plate";
import type { Burst } from "../../app/render/particles";
import { PieceSet } from "../../app/render/piece";
import { HAZE, pop } from "../../app/render/pops";
import { speaker } from "../../app/sound/speaker";
import { CUES } from "../../app/sound/tones";
import { ease, easeAngle } from "../../client/easing";
import type { Entity } from "../../client/entity";
import { clamp } from "../../client/units";
import { type Bead, beadsAlong, Body } from "./body";
import { BEAD_RADIUS, EYES, lookOfSkin, LOOKS, PLAIN, PUPILS, TONGUE } from "./looks";
import { RUSH } from "./sounds";

const BOOSTING = 0;
const BOOST_MS = 130;
const GLANCE_MS = 160;
const FLICK_EVERY_MS = 2600;
const FLICK_MS = 380;
const RUSH_EVERY_MS = 220;
const MAX_EMBERS = 60;

const EMBER: Burst = { art: HAZE, count: 1, lifeMs: 750, distance: 30, scale: [2.8, 0.6] };

/** Shows a snake. Its body may be on the screen when its head is not. */
export class SnakeFigure implements Figure {
  readonly attire: Attire;

  private readonly root = new Container();
  private readonly face = new Container();
  private readonly pieces = new PieceSet();
  private readonly tongue = this.pieces.add(TONGUE, BEAD_RADIUS - 1);
  private readonly pupils = this.pieces.add(PUPILS);
  private readonly colour: number;
  private readonly body: Body;
  private readonly plate: NamePlate;
  private beads: Bead[] = [];
  private boost = 0;
  private rushedAtMs = -Infinity;
  /** Lags the heading, so that the gap between them says which way it is turning. */
  private pastAngle: number;

  constructor(
    private readonly entity: Entity,
    layers: Layers,
  ) {
    this.colour = entity.label ? ownerColour(entity.label) : WHITE;
    const look = LOOKS[entity.label?.look ?? 0] ?? PLAIN;
    this.body = new Body(look, this.colour);
    this.attire = { wreathReach: 0, coat: (skin) => (this.body.look = skin ? lookOfSkin(skin) : look) };
    this.face.addChild(this.tongue, this.pieces.add(EYES), this.pupils);
    layers.actors.addChild(this.root).addChild(this.body.root, this.face);
    this.plate = new NamePlate(entity);
    this.pastAngle = entity.drawn.angle;
  }

  update(moment: Moment): void {
    const { entity } = this;
    const { drawn } = entity;
    this.boost = ease(this.boost, entity.value(BOOSTING), moment.elapsedMs, BOOST_MS);
    const inReach = moment.camera.sees(drawn, (entity.state.trailLength ?? 0) + 3 * drawn.radius);
    this.beads = inReach ? beadsAlong(entity.drawnTrail(), drawn.radius) : [];
    // With no trail yet, there is still a head.
    if (this.beads.length === 0) this.beads.push({ x: drawn.x, y: drawn.y, angle: drawn.angle });
    this.body.lay(this.beads, drawn.radius, this.boost, moment);

    this.face.visible = moment.camera.sees(drawn, drawn.radius + 120);
    if (!this.face.visible) return;
    this.poseFace(moment);
    if (entity.value(BOOSTING) > 0 && moment.nowMs - this.rushedAtMs > RUSH_EVERY_MS) {
      this.rushedAtMs = moment.nowMs;
      speaker.playAt(RUSH, drawn, moment.camera);
    }
    this.plate.draw(undefined, drawn.radius * 1.3 + 2, moment);
  }

  vanish(moment: Moment): void {
    const { drawn, label } = this.entity;
    const seen = this.beads.filter((bead) => moment.camera.sees(bead, 0));
    const every = Math.max(Math.ceil(seen.length / MAX_EMBERS), 2);
    const ember = { ...EMBER, tints: [mix(this.colour, WHITE, 0.35)] };
    seen.forEach((bead, index) => {
      if (index % every === 0) moment.particles.emit(ember, bead, drawn.radius / BEAD_RADIUS);
    });
    pop(moment, { ...drawn, radius: 2 * drawn.radius }, this.colour);
    speaker.playAt(CUES.burst, drawn, moment.camera);
    if (label?.player === moment.replica.player) moment.camera.shake(9);
  }

  destroy(): void {
    this.root.destroy({ children: true });
    this.plate.destroy();
  }

  private poseFace({ camera, nowMs, elapsedMs }: Moment): void {
    const { drawn, id } = this.entity;
    const scale = drawn.radius / BEAD_RADIUS;
    this.face.position.set(drawn.x, drawn.y);
    this.face.rotation = drawn.angle;
    this.face.scale.set(scale);
    this.pastAngle = easeAngle(this.pastAngle, drawn.angle, elapsedMs, GLANCE_MS);
    this.pupils.y = clamp(9 * Math.sin(drawn.angle - this.pastAngle), -4, 4);
    const flick = Math.min(((nowMs + id * 731) % FLICK_EVERY_MS) / FLICK_MS, 1);
    this.tongue.scale.set(Math.sin(flick * Math.PI));
    this.pieces.sharpen(scale * camera.pixelsPerUnit);
  }
}
