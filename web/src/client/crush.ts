import type { EntityKind } from "../gen/throng/v1/game_pb";
import type { Entity } from "./entity";
import { type Body, moveAndJostle, overlap, SHOVE_KEPT } from "./jostle";
import { type Point, positionAt, strideOf } from "./motion";
import type { Replica } from "./replica";

/** Enough to surround all who are in fighting range. In a pile-up, news of those further off is too old to go by. */
const RANGE = 450;
const MAX_BODIES = 100;
/** In a crush people soon turn, so each tick of a jostled body's way counts for this much less. */
const FADE = 0.92;

interface Path {
  body: Body;
  /** Where it is drawn at the frame's tick, and at each later one that has been worked out. */
  places: Point[];
  /** Where the body was before the last tick, and how much of that move was believed. */
  was: Point;
  trust: number;
}

/** Foresees how those near the player will jostle each other after a frame, since their courses alone cross. */
export class Crush {
  private readonly tick: number;
  private readonly bodies: Body[] = [];
  private readonly paths = new Map<Entity, Path>();

  constructor(
    private readonly replica: Replica,
    kinds: readonly EntityKind[],
  ) {
    const { tick, arena } = replica;
    this.tick = tick;
    const viewer = replica.avatar ?? replica.followed;
    if (!viewer || kinds.every(({ bounce }) => bounce === undefined)) return;
    const middle = positionAt(viewer.track, tick, viewer.state.radius, arena);
    const near: { entity: Entity; away: number; body: Body }[] = [];
    for (const entity of replica.entities.values()) {
      const { kind, track, state } = entity;
      const bounce = kinds[kind]?.bounce;
      if (bounce === undefined) continue;
      const { x, y } = positionAt(track, tick, state.radius, arena);
      const away = Math.hypot(x - middle.x, y - middle.y) - state.radius;
      if (away > RANGE) continue;
      const body = {
        x,
        y,
        kind,
        radius: state.radius,
        bounce,
        stride: strideOf(track),
        shove: { x: 0, y: 0 },
        jostled: false,
      };
      near.push({ entity, away, body });
    }
    const nearest = near.sort((a, b) => a.away - b.away).slice(0, MAX_BODIES);
    for (const { entity, body } of nearest.sort((a, b) => a.entity.id - b.entity.id)) {
      this.bodies.push(body);
      const was = { x: body.x, y: body.y };
      this.paths.set(entity, { body, places: [was], was, trust: 1 });
    }
    for (const { entity, body } of nearest) {
      // What pushed one who touches nobody was a shove.
      const push = replica.pushOn(entity);
      if (push && !this.bodies.some((other) => overlap(body, other))) {
        body.shove = { x: push.x * SHOVE_KEPT, y: push.y * SHOVE_KEPT };
      }
    }
  }

  /** Undefined for one who is not in it. `tick` may have a fraction. */
  positionOf(entity: Entity, tick: number): Point | undefined {
    const places = this.paths.get(entity)?.places;
    if (!places) return undefined;
    const whole = Math.max(Math.floor(tick - this.tick), 0);
    while (places.length < whole + 2) this.step();
    const [from, to, share] = [places[whole], places[whole + 1], tick - this.tick - whole];
    return from && to && { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  }

  private step(): void {
    moveAndJostle(this.bodies, this.replica.arena);
    for (const path of this.paths.values()) {
      path.trust *= path.body.jostled ? FADE : 1;
      const { body, places, was, trust } = path;
      const last = places.at(-1) ?? was;
      places.push({ x: last.x + (body.x - was.x) * trust, y: last.y + (body.y - was.y) * trust });
      path.was = { x: body.x, y: body.y };
    }
  }
}
