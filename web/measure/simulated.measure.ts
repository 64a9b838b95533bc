import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Arena, now } from "./arena";
import { accuracy, recoveryMs, summary } from "./judge";
import { PileDiver, type Probe, Striker } from "./probe";
import { drawTape } from "./tape";

const SECONDS = Number(process.env.SECONDS_MEASURED ?? 120);
/** How long a strike may take to arrive, through a burst of loss. */
const IN_FLIGHT_MS = 500;
const BLACKOUTS = 5;
const RECOVERY_GOAL_MS = 500;

async function playing<P extends Probe>(length: number, make: (number: number) => P, settleMs: number): Promise<P[]> {
  const probes = Array.from({ length }, (_, number) => make(number));
  await Promise.all(probes.map((probe) => probe.join()));
  const screen = setInterval(() => probes.forEach((probe) => probe.play()), 16);
  onTestFinished(() => clearInterval(screen));
  await sleep(settleMs);
  for (const probe of probes) probe.startMeasuring();
  return probes;
}

function linkFigures(probes: Probe[]) {
  const total = (name: "packets" | "lost") => probes.reduce((sum, { link }) => sum + link.counts[name], 0);
  return {
    lostPercent: ((100 * total("lost")) / total("packets")).toFixed(1),
    thinnedFrames: probes.reduce((sum, { thinned }) => sum + thinned, 0),
    roundTripMs: summary(probes.map(({ world }) => world.roundTripMs ?? NaN)).mean,
  };
}

/** Pairs each strike that a probe made before `untilMs` with the ticks that applied one before its next. */
function strikes(probes: Striker[], arena: Arena, untilMs: number) {
  const counts = { made: 0, lost: 0, doubled: 0, fellFirst: 0, judged: 0, landed: 0 };
  for (const { player, strikes } of probes) {
    const ticks = arena.ticks.flatMap((tick, index) => tick.strikes.filter((by) => by === player).map(() => index));
    for (const [order, { atMs, by, target }] of strikes.filter(({ atMs }) => atMs < untilMs).entries()) {
      const [from, to] = [arena.indexAfter(atMs), arena.indexAfter(strikes[order + 1]?.atMs ?? Infinity)];
      const applied = ticks.filter((index) => from <= index && index < to);
      counts.made += 1;
      counts.doubled += Number(applied.length > 1);
      // A strike that arrives with the striker's next life is rightly dropped.
      const stands = arena.ticks[arena.indexAfter(atMs + IN_FLIGHT_MS)]?.fighters.byId().has(by);
      if (applied.length === 0) counts[stands ? "lost" : "fellFirst"] += 1;
      const [before, after] = [-1, 0].map((step) =>
        arena.ticks[(applied[0] ?? NaN) + step]?.fighters.byId().get(target),
      );
      // One whom another had knocked out meanwhile cannot be hit.
      if (!before) continue;
      counts.judged += 1;
      counts.landed += Number((after?.health ?? 0) < before.health);
    }
  }
  return { ...counts, landedPercent: ((100 * counts.landed) / counts.judged).toFixed(1) };
}

test("the busy crowd", async () => {
  const arena = await Arena.start(80, "busy");
  const probes = await playing(20, (number) => new Striker(arena, number), 6000);
  const pictures = () => probes.flatMap((probe) => probe.pictures);
  await sleep(SECONDS * 1000);
  const [steady, untilMs] = [pictures(), now()];
  const links = linkFigures(probes);
  const ownJumps = summary(probes.flatMap((probe) => probe.jumps));
  await sleep(1500);
  const struck = strikes(probes, arena, untilMs);

  const backMs: number[] = [];
  while (backMs.length < BLACKOUTS) {
    for (const { link } of probes) link.blackout = true;
    await sleep(3000);
    for (const { link } of probes) link.blackout = false;
    backMs.push(now());
    await sleep(4000);
  }
  for (const { link } of probes) link.changeAddress();
  const movedMs = now();
  await sleep(4000);

  const silentAfterMove = probes.filter((probe) => recoveryMs(probe.pictures, arena, movedMs + 2000) > 1500).length;
  const recoveries = backMs.flatMap((sinceMs) =>
    probes.map(({ pictures, link }) => {
      const ms = Math.round(recoveryMs(pictures, arena, sinceMs));
      return { ms, ...link.burstsMs(sinceMs, sinceMs + ms) };
    }),
  );
  console.log({
    ...links,
    ...accuracy(steady, arena),
    ownJumps,
    struck,
    recoveryMs: summary(recoveries.map(({ ms }) => ms)),
    slowRecoveries: recoveries.filter(({ ms }) => ms > RECOVERY_GOAL_MS),
  });
  expect(links.thinnedFrames).toBe(0);
  expect(struck).toMatchObject({ lost: 0, doubled: 0 });
  expect(silentAfterMove, "all play on from a new address").toBe(0);
});

test("a pile-up", async () => {
  const arena = await Arena.start(492, "pileup");
  const probes = await playing(8, (number) => new PileDiver(arena, number), 40_000);
  const fromMs = now();
  // A few long bursts decide the 99th percentile, so these few links need longer to meet their share.
  await sleep(2 * SECONDS * 1000);
  const [links, ticks] = [linkFigures(probes), arena.ticks.slice(arena.indexAfter(fromMs))];
  const betweenTicksMs = summary(ticks.slice(1).map(({ atMs }, at) => atMs - (ticks[at]?.atMs ?? NaN)));
  const pictures = probes.flatMap(({ tape }) => drawTape(tape, fromMs));
  const inView = summary(pictures.map(({ drawn }) => drawn.size)).mean;
  console.log({ inView, betweenTicksMs, ...links, ...accuracy(pictures, arena, 30) });
  expect(links.thinnedFrames).toBe(0);
});
