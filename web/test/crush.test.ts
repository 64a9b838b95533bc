import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { TICK_MS } from "../src/client/units";
import { World } from "../src/client/world";
import { GameInfoSchema } from "../src/gen/throng/v1/game_pb";
import { enteredWith, frameWith, present, welcomeWith } from "./fixtures";

/** How far the second of two who run at each other is drawn beyond the first, 15 ticks after their frame. */
function gapAfterMeeting(bounce: number | undefined, fromAvatar: number): number {
  const world = new World(() => undefined);
  world.welcome(welcomeWith({ game: create(GameInfoSchema, { kinds: [{ radius: 24, bounce }] }) }), 0);
  const runner = (id: number, x: number, heading: number) =>
    enteredWith({ id, place: { x, y: fromAvatar }, course: { heading, speed: 200 } });
  const entered = [enteredWith({ id: 1 }), runner(2, -40, 0), runner(3, 40, 128)];
  world.receive(frameWith({ tick: 1, entered, status: { own: { avatar: 1 } } }), TICK_MS);
  world.pose(16 * TICK_MS);
  const [first, second] = [2, 3].map((id) => present(world.replica.entities.get(id)).drawn.x);
  return present(second) - present(first);
}

test("two who jostle are not drawn running through each other", () => {
  // Each tick they close by 13.3 units, and half of the overlap is undone, which leaves 35 of their 48.
  expect(gapAfterMeeting(0, 150)).toBeCloseTo(36, -0.5);
  expect(gapAfterMeeting(240, 150)).toBeGreaterThan(42);
});

test.each([
  ["of a kind that does not jostle", undefined, 150],
  ["far from the player", 0, 900],
])("two %s keep their courses", (_, bounce, fromAvatar) => {
  expect(gapAfterMeeting(bounce, fromAvatar)).toBeCloseTo(80 - 200);
});
