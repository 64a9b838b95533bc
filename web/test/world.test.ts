import { create } from "@bufbuild/protobuf";
import { describe, expect, test } from "vitest";
import { World } from "../src/client/world";
import { OwnEffectSchema } from "../src/gen/throng/v1/play_pb";
import { enteredWith, frameWith, welcomeWith } from "./fixtures";
import { SimulatedRoom, SPEED } from "./simulated-room";

const STEP_A_PICTURE = SPEED * 0.016;

function steer(room: SimulatedRoom, heading: number, moving = true): void {
  room.world.inputs.hold({ heading, moving, buttons: 0, aim: 0 }, room.nowMs);
}

/** A room whose client has steered for long enough to learn the delay, and now runs along +x. */
function warmedUp(oneWayMs: number): SimulatedRoom {
  const room = new SimulatedRoom(oneWayMs);
  room.run(300);
  for (let turn = 40; turn >= 0; turn--) {
    steer(room, turn);
    room.run(77);
  }
  room.run(500);
  return room;
}

/** The avatar's move in each picture over a while. */
function steps(room: SimulatedRoom, durationMs: number): { x: number; y: number }[] {
  const moves: { x: number; y: number }[] = [];
  room.run(durationMs, () => {
    const { x, y } = room.avatar.drawn;
    room.world.pose(room.nowMs);
    moves.push({ x: room.avatar.drawn.x - x, y: room.avatar.drawn.y - y });
  });
  return moves;
}

describe.each([1, 50, 120])("with %i ms each way", (oneWayMs) => {
  test("others are drawn where the server has them now", () => {
    const room = warmedUp(oneWayMs);
    room.world.pose(room.nowMs);
    expect(Math.abs(room.runner.drawn.x - room.trueRunnerX)).toBeLessThan(2);
  });

  test("the avatar turns in the next picture, and the server bears it out", () => {
    const room = warmedUp(oneWayMs);
    steer(room, 64);
    const turnedAtX = room.avatar.drawn.x;
    steps(room, 16);
    expect(room.avatar.drawn.angle).toBeGreaterThan(0.3);

    for (const step of steps(room, 800)) expect(step.y).toBeGreaterThan(STEP_A_PICTURE / 2);
    expect(Math.abs(room.trueAvatar.x - turnedAtX)).toBeLessThan(SPEED / 30 + STEP_A_PICTURE);
    expect(room.avatar.drawn.x).toBeCloseTo(room.trueAvatar.x, 1);
  });

  test("a shove is eased in", () => {
    const room = warmedUp(oneWayMs);
    steer(room, 0, false);
    room.run(600);
    room.shove(60);
    expect(Math.max(...steps(room, 1000).map(({ y }) => y))).toBeLessThan(15);
    expect(room.avatar.drawn.y).toBeCloseTo(room.trueAvatar.y, 1);
  });
});

test("the first picture after a long time hidden is right", () => {
  const room = warmedUp(50);
  room.shove(500);
  room.run(60_000, () => undefined);
  room.world.pose(room.nowMs);
  expect(Math.abs(room.runner.drawn.x - room.trueRunnerX)).toBeLessThan(2);
  expect(room.avatar.drawn.y).toBeCloseTo(room.trueAvatar.y, 1);
});

test("in a blackout everything coasts to a halt, and afterwards catches up", () => {
  const room = warmedUp(50);
  room.blackout = true;
  room.run(1500);
  const haltedAtX = room.runner.drawn.x;
  room.run(1500);
  expect(room.runner.drawn.x).toBeCloseTo(haltedAtX);

  room.blackout = false;
  room.run(220);
  room.world.pose(room.nowMs);
  expect(Math.abs(room.runner.drawn.x - room.trueRunnerX)).toBeLessThan(4);
});

test("an effect that reverses the controls turns the avatar the other way", () => {
  const room = warmedUp(120);
  room.world.replica.own.effects = [create(OwnEffectSchema, { kind: 0 })];
  steer(room, 64);
  expect(steps(room, 64).at(-1)?.y).toBeLessThan(0);
});

test.each([
  ["of the same tick still moves its entities", 5, 300],
  ["of an earlier tick is ignored", 4, 100],
])("a late frame %s", (_, tick, x) => {
  const world = new World(() => undefined);
  world.welcome(welcomeWith({}), 0);
  world.receive(frameWith({ number: 1, tick: 1, entered: [enteredWith({ id: 2, place: { x: 100, y: 0 } })] }), 0);
  world.receive(frameWith({ number: 3, tick: 5 }), 0);
  const moved = [{ id: 2, place: { x: 300, y: 0 }, course: { heading: 0, speed: 0 } }];
  expect(world.receive(frameWith({ number: 2, tick, moved }), 0)).toBe(false);
  expect(world.replica.entities.get(2)?.track.x).toBe(x);
});
