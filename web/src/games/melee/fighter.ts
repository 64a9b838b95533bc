import { Color } from "pixi.js";
import { teamEmblem } from "../../app/emblems";
import type { Drawing } from "../../app/render/drawing";
import type { Attire, Figure, Moment } from "../../app/render/game-art";
import { Joint } from "../../app/render/joint";
import { NamePlate } from "../../app/render/name-plate";
import { speaker } from "../../app/sound/speaker";
import { CUES } from "../../app/sound/tones";
import { ease } from "../../client/easing";
import type { Entity } from "../../client/entity";
import type { Point } from "../../client/motion";
import { TURN } from "../../client/units";
import { BODY_RADIUS } from "./art/materials";
import { capeBadgeOf, CAPE_TINTS, FOE_RING, FRIEND_RING, LOOKS, mantleOf, OWN_RING, SHADOW } from "./art/outfit";
import { BLOCKED, HIT, HOOF_DUST, KNOCK_OUT } from "./bursts";
import { FighterRig } from "./fighter-rig";
import { HEALTH_PERCENT, type Rules, SWINGS } from "./rules";
import { CLANG, SWING, THUD } from "./sounds";

const HURT_MS = 140;
const EFFORT_MS = 90;
/** The length of a full stride, in the fighter's radii. */
const STRIDE_ON_FOOT = 4;
const STRIDE_MOUNTED = 5.5;
/** Weapons, horses and names reach this many radii from the centre. */
const SPRAWL = 4;
/** Clear of the spikes of a foe's ring. */
export const WREATH_REACH = 2.1;

const place = new Joint();

/** Shows a fighter, and finds its hits and strikes in the changes of its values. */
export class FighterFigure implements Figure {
  readonly attire: Attire;

  private readonly rig: FighterRig;
  private readonly plate: NamePlate;
  private readonly capeTint: number;
  private readonly teamRing: Drawing | undefined;
  private health: number;
  private swings: number;
  private readonly last: Point;
  private struckAtMs = -Infinity;
  private hurtAtMs = -Infinity;
  private stride = 0;
  private effort = 0;

  constructor(
    private readonly entity: Entity,
    private readonly rules: Rules,
    trail: Drawing,
    { replica }: Moment,
  ) {
    const { look = 0, player = 0, team = 0 } = entity.label ?? {};
    this.capeTint = new Color(teamEmblem(team)?.colour ?? CAPE_TINTS[player % CAPE_TINTS.length]).toNumber();
    this.rig = new FighterRig(LOOKS[look] ?? LOOKS[0], rules, trail, this.capeTint);
    const coatOf = team > 0 ? capeBadgeOf : mantleOf;
    this.attire = { wreathReach: WREATH_REACH, coat: (skin) => (this.rig.coat = skin && coatOf(skin)) };
    this.teamRing = team === 0 ? undefined : team === replica.team || replica.team === 0 ? FRIEND_RING : FOE_RING;
    this.plate = new NamePlate(entity);
    this.health = entity.value(HEALTH_PERCENT);
    this.swings = entity.value(SWINGS);
    this.last = { x: entity.drawn.x, y: entity.drawn.y };
  }

  act(_action: number, nowMs: number): void {
    this.struckAtMs = nowMs;
  }

  update(moment: Moment): void {
    const { entity } = this;
    const { drawn } = entity;
    const { camera, quads, nowMs } = moment;
    const visible = camera.sees(drawn, drawn.radius * SPRAWL);
    this.noticeChanges(moment, visible && !moment.catchingUp);
    if (!visible) return;

    const { effects } = this.rules;
    const mounted = entity.hasEffect(effects.horse);
    const engulfed = moment.crowd.engulfs(entity);
    const scale = drawn.radius / BODY_RADIUS;
    const detail = scale * camera.pixelsPerUnit;
    this.walk(moment, mounted);
    place.at(drawn.x, drawn.y, 0, scale);
    if (!engulfed) quads.floor.draw(SHADOW, detail).on(place, 5, 9);
    // A team's ring stays, whatever the crowd.
    if (this.teamRing) quads.floor.draw(this.teamRing, detail, this.capeTint).on(place);
    if (entity === moment.replica.avatar) quads.floor.draw(OWN_RING, detail).on(place, 0, 0, drawn.angle);
    this.rig.draw(
      quads.actors,
      place,
      detail,
      {
        angle: drawn.angle,
        stride: this.stride,
        effort: this.effort,
        sinceStrikeMs: nowMs - this.struckAtMs,
        hurt: nowMs - this.hurtAtMs < HURT_MS,
        shielded: entity.hasEffect(effects.shield),
        protected: entity.hasEffect(effects.protected),
        mounted,
        engulfed,
      },
      nowMs,
    );
    this.plate.draw(this.health / 100, drawn.radius * 1.55 + 8, moment);
  }

  vanish({ particles, camera }: Moment): void {
    speaker.playAt(CUES.burst, this.entity.drawn, camera);
    for (const burst of KNOCK_OUT) particles.emit(burst, this.entity.drawn, this.growth);
  }

  destroy(): void {
    this.plate.destroy();
  }

  private get growth(): number {
    return this.entity.drawn.radius / this.rules.baseRadius;
  }

  private noticeChanges({ nowMs, replica, particles, camera }: Moment, areNews: boolean): void {
    const { entity } = this;
    const isOwn = entity === replica.avatar;
    const health = entity.value(HEALTH_PERCENT);
    const swings = entity.value(SWINGS);
    // The player's own strike was shown when it was made.
    if (areNews && swings !== this.swings && !isOwn) {
      this.struckAtMs = nowMs;
      speaker.playAt(SWING, entity.drawn, camera);
    }
    if (areNews && health < this.health) {
      this.hurtAtMs = nowMs;
      for (const burst of HIT) particles.emit(burst, entity.drawn, this.growth);
      const blocked = entity.hasEffect(this.rules.effects.shield);
      if (blocked) particles.emit(BLOCKED, entity.drawn, this.growth);
      speaker.playAt(blocked ? CLANG : isOwn ? CUES.hurt : THUD, entity.drawn, camera);
      if (isOwn) camera.shake(7);
    }
    this.health = health;
    this.swings = swings;
  }

  /** Steps follow the distance covered, so that feet never slide. */
  private walk({ elapsedMs, catchingUp, particles }: Moment, mounted: boolean): void {
    const { drawn } = this.entity;
    const distance = Math.hypot(drawn.x - this.last.x, drawn.y - this.last.y);
    this.last.x = drawn.x;
    this.last.y = drawn.y;
    this.effort = ease(this.effort, distance > elapsedMs * 0.04 ? 1 : 0, elapsedMs, EFFORT_MS);
    const before = this.stride;
    this.stride += (TURN * distance) / (drawn.radius * (mounted ? STRIDE_MOUNTED : STRIDE_ON_FOOT));
    if (mounted && !catchingUp && Math.floor(this.stride / 2) !== Math.floor(before / 2)) {
      const behind = drawn.radius * 1.8;
      const hooves = { x: drawn.x - Math.cos(drawn.angle) * behind, y: drawn.y - Math.sin(drawn.angle) * behind };
      particles.emit(HOOF_DUST, hooves, this.growth);
    }
  }
}
