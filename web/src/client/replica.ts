import { create } from "@bufbuild/protobuf";
import type { EntityKind } from "../gen/throng/v1/game_pb";
import {
  type Allies,
  type Own,
  OwnSchema,
  type Person,
  PersonSchema,
  type Round,
  type Standings,
  type Status,
  type Welcome,
} from "../gen/throng/v1/play_pb";
import { Entity } from "./entity";
import { AT_REST, BITS, type Course, type Entered, type Frame, type Place, plainState } from "./frame";
import { type Bounds, type Point, positionAt, type Track } from "./motion";
import { parseJson } from "./json";
import { pushBetween } from "./push";
import type { Obstacle } from "./steering";
import { extendTrail, trailFrom } from "./trail";
import { ahead } from "./units";

/** How long the server gets to send a view anew, over several frames, after a `Welcome`. */
const RESEND_TICKS = 15;
/** Beyond this many names, those that have left the standings are forgotten. */
const REMEMBERED_LEADERS = 40;

/** The client's copy of its view of one room. */
export class Replica {
  readonly entities = new Map<number, Entity>();
  /** The tick of the newest frame, in full. */
  tick = 0;
  arena: Bounds = { halfWidth: Infinity, halfHeight: Infinity };
  own: Own = create(OwnSchema, { viewPercent: 100 });
  standings: Standings | undefined;
  /** The people whom `standings` refers to. */
  leaders = new Map<number, Person>();
  round: Round | undefined;
  allies: Allies | undefined;
  /** The player's own, as in labels. */
  player: number | undefined;
  team = 0;
  party = 0;
  /** What the game tells this player alone; undefined for nothing. */
  private: unknown;

  private kinds: readonly EntityKind[] = [];
  private coordinateStep = 1;
  private stockKind = 0;
  /** Ids known from an earlier connection only. They stay for a moment, so that nothing blinks. */
  private unconfirmed = new Set<number>();
  private forgetAtTick = 0;

  get avatar(): Entity | undefined {
    return this.own.avatar === undefined ? undefined : this.entities.get(this.own.avatar);
  }

  /** With no avatar, the other player's entity that the view follows. */
  get followed(): Entity | undefined {
    const { avatar, following } = this.own;
    return avatar === undefined && following !== undefined ? this.entities.get(following) : undefined;
  }

  /** Had an older push gone on, the newest frame would have said so. */
  pushOn(entity: Entity): Point | undefined {
    return entity.track.tick === this.tick ? entity.push : undefined;
  }

  /** The solid entities, where they were at the newest frame. */
  obstacles(): Obstacle[] {
    const obstacles: Obstacle[] = [];
    for (const { id, kind, track, state } of this.entities.values()) {
      const { solid = false, square = false } = this.kinds[kind] ?? {};
      if (!solid || id === this.own.avatar) continue;
      obstacles.push({ ...positionAt(track, this.tick, state.radius, this.arena), radius: state.radius, square });
    }
    return obstacles;
  }

  /** Starts on a new connection. Entities go on from where they were at `shownTick`. */
  welcome(welcome: Welcome, shownTick: number): void {
    // Recovery can rewind the room, so the old ticks mean nothing from here on.
    for (const entity of this.entities.values()) {
      const position = positionAt(entity.track, shownTick, entity.state.radius, this.arena);
      entity.track = { ...entity.track, ...position, tick: welcome.tick };
      entity.push = undefined;
    }
    this.unconfirmed = new Set(this.entities.keys());
    this.forgetAtTick = welcome.tick + RESEND_TICKS;
    this.tick = welcome.tick;
    this.kinds = welcome.game?.kinds ?? [];
    this.coordinateStep = welcome.coordinateStep;
    this.stockKind = welcome.stockKind;
    this.own.score = welcome.score;
    this.player = welcome.player;
    this.team = welcome.team;
    this.party = welcome.party;
  }

  apply(frame: Frame): void {
    this.tick += ahead(frame.tick, this.tick, BITS.tick);
    for (const drops of frame.cuts) {
      for (const { id, stocked, track } of this.entities.values()) if (stocked && drops(track)) this.forget(id);
    }
    for (const record of frame.entered) this.enter(record, false);
    for (const { id, x, y } of frame.stocked) {
      const place = { x: x / this.coordinateStep, y: y / this.coordinateStep };
      this.enter(
        {
          id,
          kind: this.stockKind,
          place,
          course: AT_REST,
          state: undefined,
          label: undefined,
          trailSteps: [],
        },
        true,
      );
    }
    this.applyMotion(frame);
    for (const { id, state } of frame.changed) {
      const entity = this.entities.get(id);
      if (entity) entity.state = state;
    }
    for (const { id, slot, value } of frame.values) {
      const entity = this.entities.get(id);
      const values = [0, 1, 2, 3].map((index) => (index === slot ? value : (entity?.value(index) ?? 0)));
      if (entity) entity.state = { ...entity.state, values };
    }
    for (const id of frame.gone) this.forget(id);
    this.applyStatus(frame.status);
    this.extendTrails();
    if (this.tick >= this.forgetAtTick) {
      for (const id of this.unconfirmed) this.entities.delete(id);
      this.unconfirmed.clear();
    }
  }

  /** The part of a frame that does not depend on the order of one tick's frames. */
  applyMotion(frame: Frame): void {
    for (const { id, place, heading } of frame.turned) {
      const entity = this.entities.get(id);
      if (entity) this.turn(entity, place, heading);
    }
    for (const { id, place, course } of frame.moved) {
      const entity = this.entities.get(id);
      if (entity) this.move(entity, place, course);
    }
  }

  private forget(id: number): void {
    const entity = this.entities.get(id);
    if (entity) entity.gone = true;
    this.entities.delete(id);
  }

  private enter({ id, kind, place, course, state: given, label, trailSteps }: Entered, stocked: boolean): void {
    const track = this.track(place, course);
    const state = given ?? plainState(this.kinds[kind]?.radius ?? 0);
    const trail = trailFrom(track, trailSteps);
    const known = this.entities.get(id);
    this.unconfirmed.delete(id);
    if (known?.kind === kind && known.label?.player === label?.player && known.label?.look === label?.look) {
      Object.assign(known, { track, state, label, trail, stocked, push: undefined });
    } else {
      this.entities.set(id, Object.assign(new Entity(id, kind, track, state, label), { trail, stocked }));
    }
  }

  /** The place is the one with these low bytes that is nearest to where the entity was reckoned to be. */
  private turn(entity: Entity, low: Place, heading: number): void {
    const reckoned = positionAt(entity.track, this.tick, entity.state.radius, this.arena);
    const near = (axis: "x" | "y") => {
      const steps = Math.round(reckoned[axis] / this.coordinateStep);
      return steps + ahead(low[axis], steps, 8);
    };
    this.move(entity, { x: near("x"), y: near("y") }, { heading, speed: entity.track.speed });
  }

  private move(entity: Entity, place: Place, course: Course): void {
    const track = this.track(place, course);
    entity.push = pushBetween(entity.track, track, entity.state.radius, this.arena);
    entity.track = track;
  }

  private extendTrails(): void {
    for (const { trail, track, state } of this.entities.values()) {
      if (state.trailLength === undefined) trail.length = 0;
      else extendTrail(trail, positionAt(track, this.tick, state.radius, this.arena), state.trailLength);
    }
  }

  private applyStatus({ own, score, rank, arena, leaders, standings, round, allies }: Status): void {
    if (round) this.round = round;
    if (allies) this.allies = allies;
    if (own && own.private !== this.own.private) this.private = parseJson(own.private);
    if (own) this.own = own;
    this.own.score = score ?? this.own.score;
    this.own.rank = rank ?? this.own.rank;
    if (arena) this.arena = arena;
    if (standings) this.standings = standings;
    if (leaders) {
      const remembered = [...this.leaders.values()].filter(
        ({ player }) => this.leaders.size <= REMEMBERED_LEADERS || this.standings?.players.includes(player),
      );
      const named = leaders.players.map((player, index) => {
        const mark = leaders.marks[index] ?? 0;
        return create(PersonSchema, { player, name: leaders.names[index], bot: mark % 2 === 1, team: mark >>> 1 });
      });
      this.leaders = new Map([...remembered, ...named].map((person) => [person.player, person]));
    }
  }

  private track(place: Place, course: Course): Track {
    return { x: place.x * this.coordinateStep, y: place.y * this.coordinateStep, ...course, tick: this.tick };
  }
}
