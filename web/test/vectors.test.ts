import { create } from "@bufbuild/protobuf";
import { describe, expect, test, vi } from "vitest";
import { decodeFrame } from "../src/client/frame";
import { encodeInput } from "../src/client/input-packet";
import { moveAndJostle } from "../src/client/jostle";
import { type Point, positionAt, strideOf, viewSize } from "../src/client/motion";
import { Receipts } from "../src/client/receipts";
import { pushedOut, roundToEighth, turned } from "../src/client/steering";
import { World } from "../src/client/world";
import { GameInfoSchema } from "../src/gen/throng/v1/game_pb";
import { present, welcomeWith } from "./fixtures";
import vectors from "./vectors.json";

/** The server computes in 32-bit floats, so agreement is to a hundredth of a unit. */
const near = (values: number[]) => values.map((value): unknown => expect.closeTo(value, 2));
const bytesOf = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));
const pointOf = ([x, y]: number[]): Point => ({ x: present(x), y: present(y) });

/** Rust keeps a point that repeats the one before it, which adds nothing to the path. */
function distinct(points: number[][]): number[][] {
  return points.filter((point, index) => String(point) !== String(points[index - 1]));
}

test.each(vectors.inputs)("input $hex", ({ hex, heading, moving, buttons, aim, ...packet }) => {
  expect(encodeInput({ ...packet, controls: { heading, moving, buttons, aim } })).toEqual(bytesOf(hex));
});

test.each(vectors.motions)("motion %#", ({ from, heading, speed, ticks, radius, arena, to }) => {
  const track = { x: present(from[0]), y: present(from[1]), heading, speed, tick: 0 };
  const { x, y } = positionAt(track, ticks, radius, { halfWidth: present(arena[0]), halfHeight: present(arena[1]) });
  expect([x, y]).toEqual(near(to));
});

test.each(vectors.turns)("turn %#", ({ heading, held, rate, eightWay, to }) => {
  expect(turned(heading, eightWay ? roundToEighth(held) : held, rate || Infinity)).toBe(to);
});

test.each(vectors.obstacles)("obstacle %#", ({ from, radius, obstacle, to }) => {
  const { x, y } = pushedOut(pointOf(from), radius, { ...obstacle, ...pointOf(obstacle.at) });
  expect([x, y]).toEqual(near(to));
});

test.each(vectors.crushes)("crush with bounce $bounce", ({ bounce, ticks, arena, bodies: given }) => {
  const bodies = given.map(({ from, radius, ...course }) => {
    return {
      ...pointOf(from),
      kind: 0,
      radius,
      bounce,
      stride: strideOf(course),
      shove: { x: 0, y: 0 },
      jostled: false,
    };
  });
  const bounds = { halfWidth: present(arena[0]), halfHeight: present(arena[1]) };
  for (let tick = 0; tick < ticks; tick++) moveAndJostle(bodies, bounds);
  expect(bodies.map(({ x, y }) => [x, y])).toEqual(given.map(({ to }) => near(to)));
});

test.each(vectors.views)("view %#", ({ aspect, viewPercent, size }) => {
  const { width, height } = viewSize(aspect, viewPercent);
  expect([width, height]).toEqual(near(size));
});

describe.each(["session", "trailSession", "dataSession"] as const)(
  "%s: frames, some lost, swapped and repeated",
  (name) => {
    const { tick, coordinateStep, stockKind, kindRadii, frames, ...expected } = vectors[name];

    test("leave the same replica as in Rust", () => {
      const world = new World(vi.fn());
      const game = create(GameInfoSchema, { kinds: kindRadii.map((radius) => ({ radius })) });
      world.welcome(welcomeWith({ tick, coordinateStep, stockKind, game }), 0);
      for (const { hex, applied, tickAfter, number, input, inputAge, action } of frames) {
        const frame = decodeFrame(bytesOf(hex));
        expect(frame).toMatchObject({ number, input, inputAge, action });
        expect([world.receive(frame, 0), world.replica.tick]).toEqual([applied, tickAfter]);
      }

      const { entities, arena, own, tick: lastTick } = world.replica;
      const described = [...entities.values()].map((entity) => {
        const { id, kind, track, state, label = null } = entity;
        const { x, y } = positionAt(track, lastTick, state.radius, arena);
        const { radius, effects, aim, trailLength: length } = state;
        const values = [0, 1, 2, 3].map((index) => entity.value(index));
        const data = Buffer.from(state.data).toString("hex") || null;
        const trail = length === undefined ? null : { length, points: entity.trail.map(({ x, y }) => [x, y]) };
        const { heading, speed } = track;
        return { id, kind, at: [x, y], heading, speed, radius, effects, values, aim, data, trail, label };
      });
      expect(described.sort((a, b) => a.id - b.id)).toEqual(
        expected.entities.map((entity) => ({
          ...entity,
          at: near(entity.at),
          trail: entity.trail && { ...entity.trail, points: distinct(entity.trail.points).map(near) },
          label: entity.label && { team: 0, party: 0, outfit: [], ...(entity.label as object) },
        })),
      );
      expect([arena.halfWidth, arena.halfHeight]).toEqual(expected.arena);
      expect(own).toMatchObject({ avatar: expected.avatar, score: expected.score });
    });

    test("are acknowledged as in Rust", () => {
      const receipts = new Receipts();
      for (const { number, missingAfter } of frames) {
        receipts.note(number);
        expect(receipts.missing).toBe(missingAfter);
      }
    });

    test("are refused when cut short", () => {
      expect(() => decodeFrame(bytesOf(present(frames[0]).hex).subarray(0, -1))).toThrow(RangeError);
    });
  },
);
