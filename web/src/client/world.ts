import { type GameInfo, Movement } from "../gen/throng/v1/game_pb";
import type { Welcome } from "../gen/throng/v1/play_pb";
import { ServerClock } from "./clock";
import { Crush } from "./crush";
import type { Entity } from "./entity";
import { BITS, type Frame } from "./frame";
import { InputSender } from "./input-sender";
import { type Point, positionAt } from "./motion";
import { type Handling, Prediction, steeredHeading } from "./prediction";
import { pushedOn } from "./push";
import { Replica } from "./replica";
import { ahead, TICK_MS } from "./units";

/** With no news for this long, everything halts rather than run on into fiction. */
const MAX_COAST_TICKS = 24;

/** How quickly a correction is eased in. */
const GENTLE_MS = 80;
const BRISK_MS = 20;
const FIGHTING_RANGE = 220;
const GLARING_ERROR = 50;
/** After a longer gap between frames all of the picture is wrong, so for a moment every correction is brisk. */
const OUTAGE_TICKS = 12;
const CATCHING_UP_MS = 250;

/** Where a strike depends on it, or the picture is plainly wrong, being right matters more than being smooth. */
function correctionMs({ drawn }: Entity, truth: Point, avatar: Entity | undefined): number {
  const within = (range: number, { x, y }: Point) => (x - drawn.x) ** 2 + (y - drawn.y) ** 2 < range ** 2;
  return (avatar && within(FIGHTING_RANGE + drawn.radius, avatar.drawn)) || !within(GLARING_ERROR, truth)
    ? BRISK_MS
    : GENTLE_MS;
}

/** One seat's picture of its room, and its controls. Time is an argument, in local milliseconds. */
export class World {
  readonly replica = new Replica();
  readonly inputs: InputSender;
  /** The moment that the drawn poses stand for. */
  posedAtMs = 0;

  private readonly clock = new ServerClock();
  private readonly prediction = new Prediction(this.clock);
  private game: GameInfo | undefined;
  /** As of the newest frame. It is made when a picture needs it. */
  private crush: Crush | undefined;
  private catchingUpUntilMs = 0;

  constructor(sendPacket: (packet: Uint8Array) => void) {
    this.inputs = new InputSender({
      send: sendPacket,
      seenTick: (nowMs) => Math.round(this.presentTick(nowMs)),
      leadTicks: (nowMs) =>
        Math.max(Math.round(this.coastLimited(this.clock.effectTick(nowMs))) - Math.round(this.presentTick(nowMs)), 0),
      controlsSent: (number, controls, nowMs) => this.prediction.controlsSent(number, controls, nowMs),
    });
  }

  welcome(welcome: Welcome, nowMs: number): void {
    this.replica.welcome(welcome, this.presentTick(nowMs));
    this.clock.restart(welcome.tick, nowMs);
    this.prediction.restart();
    this.inputs.restart(welcome.lastAction);
    this.game = welcome.game;
    this.crush = undefined;
  }

  /** Returns whether the frame was applied whole. */
  receive(frame: Frame, nowMs: number): boolean {
    const { replica } = this;
    const inOrder = this.inputs.acceptFrame(frame, nowMs);
    if (!inOrder && ahead(frame.tick, replica.tick, BITS.tick) !== 0) return false;
    this.crush = undefined;
    if (!inOrder) {
      // The first of a tick's frames has the nearest in it, who should not wait for its repair.
      replica.applyMotion(frame);
      return false;
    }
    const tickBefore = replica.tick;
    replica.apply(frame);
    if (replica.tick - tickBefore > OUTAGE_TICKS) this.catchingUpUntilMs = nowMs + CATCHING_UP_MS;
    this.clock.frameArrived(replica.tick, nowMs);
    this.prediction.frameApplied(frame, replica.tick, replica.avatar?.track.tick ?? replica.tick);
    return true;
  }

  /** Undefined until the player has steered. */
  get roundTripMs(): number | undefined {
    return this.clock.roundTripMs;
  }

  /** The server's tick, as far as it can be known. */
  presentTick(nowMs: number): number {
    return this.coastLimited(this.clock.presentTick(nowMs));
  }

  /** Brings every entity's drawn pose up to `nowMs`. Call it once before each picture. */
  pose(nowMs: number): void {
    const { avatar, entities } = this.replica;
    const elapsedMs = Math.max(nowMs - this.posedAtMs, 0);
    const tickBefore = this.presentTick(this.posedAtMs);
    const tick = this.presentTick(nowMs);
    for (const entity of entities.values()) {
      if (entity === avatar) continue;
      const { track, state } = entity;
      const after = this.foreseen(entity, tick);
      const atRest = track.speed === 0 && after.x === track.x && after.y === track.y;
      const before = atRest ? after : this.foreseen(entity, tickBefore);
      const easingMs = nowMs < this.catchingUpUntilMs ? BRISK_MS : correctionMs(entity, before, avatar);
      entity.follow(before, after, track.heading, state.aim, elapsedMs, easingMs);
      if (state.trailLength !== undefined) entity.lead = [after, ...entity.trail.slice(0, 1)];
    }
    if (avatar) this.poseAvatar(avatar, nowMs, elapsedMs);
    this.posedAtMs = nowMs;
  }

  private foreseen(entity: Entity, tick: number): Point {
    const { replica } = this;
    const push = replica.pushOn(entity);
    this.crush ??= new Crush(replica, this.game?.kinds ?? []);
    return (
      this.crush.positionOf(entity, tick) ??
      positionAt(push ? pushedOn(entity.track, push, tick) : entity.track, tick, entity.state.radius, replica.arena)
    );
  }

  /** The avatar is shown ahead of the rest, at the tick on which an input sent now will act. */
  private poseAvatar(avatar: Entity, nowMs: number, elapsedMs: number): void {
    const { replica, game } = this;
    const { own, arena } = replica;
    const handling: Handling = {
      arena,
      obstacles: replica.obstacles(),
      speed: own.speed,
      turnRate: own.turnRate,
      reversed: own.effects.some(({ kind }) => game?.effects[kind]?.reversesControls),
      eightWay: game?.movement === Movement.EIGHT_WAY,
      alwaysMoving: game?.alwaysMoving ?? false,
    };
    const predict = (tick: number) => {
      const path = this.prediction.path(avatar, tick, handling);
      const last = path.at(-1) ?? path[0];
      // On a fast link the picture can be a fraction of a tick short of the record.
      return { path, heading: last.heading, at: positionAt(last, tick, avatar.state.radius, arena) };
    };
    const tick = this.clock.effectTick(nowMs);
    const before = predict(this.coastLimited(tick - elapsedMs / TICK_MS));
    const after = predict(this.coastLimited(tick));

    const { wanted } = this.inputs;
    const heading = wanted && own.turnRate === 0 ? steeredHeading(wanted, handling) : after.heading;
    const aim = wanted && game?.aims ? wanted.aim / 256 : avatar.state.aim;
    avatar.follow(before.at, after.at, heading, aim, elapsedMs, GENTLE_MS);
    if (avatar.state.trailLength === undefined) return;
    const sinceFrame = after.path.slice(0, -1).filter((track) => track.tick >= replica.tick);
    avatar.lead = [after.at, ...sinceFrame.reverse()];
  }

  private coastLimited(tick: number): number {
    return Math.min(tick, this.replica.tick + MAX_COAST_TICKS);
  }
}
