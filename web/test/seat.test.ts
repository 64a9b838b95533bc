import { create } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Match } from "../src/client/match";
import { Seat } from "../src/client/seat";
import { CloseReason, LifeSchema } from "../src/gen/throng/v1/play_pb";
import { FakeVenue, shard } from "./fake-venue";
import { present } from "./fixtures";

const UNAVAILABLE = new ConnectError("down", Code.Unavailable);
const NOT_FOUND = new ConnectError("closed", Code.NotFound);

let venue: FakeVenue;
let heard: string[];

beforeEach(() => {
  vi.useFakeTimers();
  venue = new FakeVenue();
  heard = [];
});
afterEach(() => vi.useRealTimers());

const pass = (ms = 1) => vi.advanceTimersByTimeAsync(ms);
const link = (index: number) => present(venue.links[index]);

async function connecting(resumeToken?: string): Promise<Seat> {
  const listener = {
    welcome: () => heard.push("welcome"),
    life: () => heard.push("life"),
    frame: () => heard.push("frame"),
    ended: (sentence: string) => heard.push(`ended: ${sentence}`),
  };
  const seat = new Seat(venue, listener, 1.5, resumeToken);
  await pass();
  return seat;
}

async function playing(): Promise<Seat> {
  const seat = await connecting();
  link(0).welcome();
  heard.length = 0;
  return seat;
}

describe("joining", () => {
  test("shows the ticket, and holds a frame that overtakes the welcome", async () => {
    await connecting();
    link(0).frame();
    link(0).welcome();
    expect(link(0).pass).toBe("ticket 1");
    expect(heard).toEqual(["welcome", "frame"]);
  });

  test("puts an outfit pass in the hello, or sends it after one, and only once", async () => {
    venue.dialMs = 100;
    const seat = await connecting();
    seat.wear("early");
    await pass(100);
    seat.wear("late");
    link(0).welcome();
    seat.wear("late");
    expect(link(0).received).toMatchObject([
      { case: "hello", value: { outfitPass: "early" } },
      { case: "wear", value: "late" },
    ]);
  });

  test.each([
    [UNAVAILABLE, /Try again/],
    [new ConnectError("full", Code.ResourceExhausted), /Try again/],
    [new ConnectError("That name is too long.", Code.InvalidArgument), /^ended: That name is too long\.$/],
  ])("says why it failed: %s", async (error, sentence) => {
    venue.refusal = error;
    await connecting();
    expect(heard).toEqual([expect.stringMatching(sentence)]);
  });

  test("gives up on a shard that never answers", async () => {
    await connecting();
    await pass(9000);
    expect(heard, "a rush takes this long").toEqual([]);
    await pass(1000);
    expect(heard).toEqual([expect.stringMatching(/Try again/)]);
  });

  test("with a lapsed resume token ends quietly", async () => {
    await connecting("old");
    link(0).hangUp(CloseReason.SEAT_GONE);
    await pass(2000);
    expect(heard).toEqual(["ended: "]);
    expect(venue.links).toHaveLength(1);
  });
});

describe("a handover", () => {
  test("plays on the old link until the new one is welcomed", async () => {
    const seat = await playing();
    link(0).say({ kind: { case: "moving", value: shard("b") } });
    link(0).frame();
    await pass();
    expect(link(1)).toMatchObject({ shard: "b", pass: "resume" });
    expect([seat.state, link(0).closedByClient]).toEqual(["connected", false]);
    link(1).welcome();
    link(0).frame();
    expect(link(0).closedByClient).toBe(true);
    expect(heard).toEqual(["frame", "welcome"]);
  });

  test.each([CloseReason.MOVED, CloseReason.REPLACED])("outlasts close reason %i and a stale route", async (reason) => {
    const seat = await playing();
    link(0).say({ kind: { case: "moving", value: shard("b") } });
    await pass();
    link(0).hangUp(reason);
    await pass(1200);
    venue.route = shard("b");
    await pass(1200);
    link(1).welcome();
    expect([seat.state, venue.links.length]).toEqual(["connected", 2]);
  });
});

describe("seeking", () => {
  test("starts after a second of silence, and stops if frames return before the hello", async () => {
    const seat = await playing();
    venue.dialMs = 300;
    await pass(1100);
    expect(seat.state).toBe("reconnecting");
    link(0).frame();
    await pass(500);
    expect(seat.state).toBe("connected");
    expect(link(1)).toMatchObject({ closedByClient: true, pass: undefined });
  });

  test("sees a hello through even if frames return", async () => {
    await playing();
    await pass(1100);
    link(0).frame();
    link(0).hangUp(CloseReason.REPLACED);
    await pass();
    link(1).welcome();
    expect(heard).toEqual(["frame", "welcome"]);
  });

  test("tries the last endpoint when the matchmaker is down, anew every 5 s", async () => {
    await playing();
    venue.route = UNAVAILABLE;
    link(0).hangUp(CloseReason.UNSPECIFIED);
    await pass(5600);
    expect(venue.links.slice(1)).toMatchObject([
      { shard: "a", pass: "resume", closedByClient: true },
      { shard: "a", pass: "resume", closedByClient: false },
    ]);
  });

  test("gives up an attempt when the route changes", async () => {
    await playing();
    link(0).hangUp(CloseReason.TIMED_OUT);
    await pass();
    venue.route = shard("b");
    await pass(600);
    expect(venue.links.slice(1)).toMatchObject([{ closedByClient: true }, { shard: "b", pass: "resume" }]);
  });

  test("joins afresh when the room has closed", async () => {
    await playing();
    venue.route = NOT_FOUND;
    link(0).hangUp(CloseReason.UNSPECIFIED);
    await pass(600);
    expect(link(1).pass).toBe("ticket 2");
  });

  test("joins afresh when the seat is gone, and waits out a busy matchmaker", async () => {
    await playing();
    venue.refusal = UNAVAILABLE;
    link(0).hangUp(CloseReason.SEAT_GONE);
    await pass(3000);
    venue.refusal = undefined;
    await pass(600);
    expect(link(1).pass).toBe("ticket 2");
    expect(heard).toEqual([]);
  });
});

test.each([CloseReason.REPLACED, CloseReason.FLOODING, CloseReason.IDLE, CloseReason.ROOM_FAILED])(
  "close reason %i is final",
  async (reason) => {
    await playing();
    link(0).hangUp(reason, "Because.");
    await pass(10_000);
    expect(heard).toEqual(["ended: Because."]);
    expect(venue.links).toHaveLength(1);
  },
);

test("leaving tells the server, and leaves nothing running", async () => {
  const leaving = (await playing()).leave();
  expect(link(0).received.at(-1)?.case).toBe("leave");
  link(0).hangUp(CloseReason.LEFT);
  await leaving;
  await pass(1000);
  expect([heard, vi.getTimerCount()]).toEqual([[], 0]);
});

test("a respawn that is lost with its connection is asked for again", async () => {
  const life = create(LifeSchema, { id: "first", outcome: { score: 3 } });
  const match = new Match(venue, { welcomed() {}, lifeChanged() {}, knockOut() {}, ended() {} }, { aspect: 1 });
  await pass();
  link(0).welcome({ life });
  link(0).hangUp(CloseReason.UNSPECIFIED);
  match.respawn(2);
  await pass();
  link(1).welcome({ life });
  expect(link(1).received.at(-1)).toMatchObject({ case: "respawn", value: { look: 2 } });
});

test("a game's own messages travel as JSON both ways", async () => {
  const message = vi.fn();
  const listener = { welcomed: vi.fn(), lifeChanged: vi.fn(), knockOut: vi.fn(), ended: vi.fn(), message };
  const match = new Match(venue, listener, { aspect: 1 });
  await pass();
  link(0).welcome();
  for (const value of ['"Go!"', "not JSON", '{"wave":2}']) link(0).say({ kind: { case: "game", value } });
  expect(message.mock.calls).toEqual([["Go!"], [{ wave: 2 }]]);

  match.tell({ buy: "armour" });
  expect(() => match.tell("é".repeat(600))).toThrow(RangeError);
  expect(link(0).received.at(-1)).toEqual({ case: "game", value: '{"buy":"armour"}' });
});
