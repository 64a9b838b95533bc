import { expect, test } from "vitest";
import { TICK_MS } from "../src/client/units";
import { World } from "../src/client/world";
import { enteredWith, frameWith, present, welcomeWith } from "./fixtures";

/** Someone at rest whom the server puts at each of these places along x in turn; undefined sends no record. */
function drawnAfter(places: (number | undefined)[], ticksLater: number): number {
  const world = new World(() => undefined);
  world.welcome(welcomeWith(), 0);
  for (const [at, x] of places.entries()) {
    const [tick, record] = [at + 1, enteredWith({ place: { x: x ?? 0, y: 0 } })];
    const records = x === undefined ? {} : at === 0 ? { entered: [record] } : { moved: [record] };
    world.receive(frameWith({ number: tick, tick, ...records }), tick * TICK_MS);
  }
  world.pose((places.length + ticksLater) * TICK_MS);
  return present(world.replica.entities.get(1)).drawn.x;
}

test("one who is being pushed is drawn further along, by less with each tick", () => {
  const [soon, later, muchLater] = [1, 2, 20].map((ticks) => drawnAfter([0, 10, 20], ticks));
  expect(soon).toBeCloseTo(28.5);
  expect(later).toBeCloseTo(35.7, 1);
  expect(muchLater).toBeLessThan(80);
});

test("one who is being pushed when a hidden tab comes back is drawn in its place", () => {
  const world = new World(() => undefined);
  const laterMs = 600_000;
  world.welcome(welcomeWith(), laterMs);
  world.receive(frameWith({ number: 1, tick: 1, entered: [enteredWith({})] }), laterMs);
  world.receive(frameWith({ number: 2, tick: 2, moved: [enteredWith({ place: { x: 10, y: 0 } })] }), laterMs);
  world.pose(laterMs);
  expect(present(world.replica.entities.get(1)).drawn).toMatchObject({ x: 10, y: 0 });
});

test.each([
  ["a push that the next frame does not repeat", [0, 10, 20, undefined], 20],
  ["a move over several ticks", [0, undefined, 20], 20],
  ["a jump", [0, 0, 500], 500],
  ["rounding", [0, 0, 1], 1],
])("%s is not carried on", (_, places, expected) => {
  expect(drawnAfter(places, 3)).toBeCloseTo(expected);
});
