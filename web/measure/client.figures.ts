// The client's own figures: what it downloads, how soon it plays, and what a picture and a life cost.
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession } from "playwright-core";
import { expect, test } from "vitest";
import { launchBrowser } from "../e2e/browser";
import { Player } from "../e2e/player";
import { startServer } from "../e2e/server";

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const LINK = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
const VISITS = 5;

/** Fighters who do each other little harm, in an arena that the view covers. */
const CROWD = `
[games.melee]
room = { bots = 200 }
arena = { min_side = 760, max_side = 760 }
growth = { coins = 100000 }
fighter = { health = 10000 }
strike = { damage = 1 }
coins = { per_player = 0.5 }
`;
/** Every blow is a knock-out, and reaches so far that nobody lives for long. */
const SLAUGHTER = `
[games.melee]
room = { bots = 24 }
arena = { min_side = 700, max_side = 700 }
fighter = { protection_seconds = 0 }
strike = { damage = 1000, reach = 10, arc_degrees = 360 }
`;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const rounded = (value: number) => Number(value.toFixed(2));

/** Durations are in seconds of the main thread's processor time, so waiting for a software GPU does not count. */
async function metricsOf(devTools: CDPSession): Promise<(name: string) => number> {
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const { metrics } = await devTools.send("Performance.getMetrics");
  return (wanted) => metrics.find(({ name }) => name === wanted)?.value ?? NaN;
}

interface HeapSnapshot {
  snapshot: { meta: { node_fields: string[]; node_types: [string[]] } };
  nodes: number[];
}

/** Bytes in the script's heap, as compiled code and all else. What the browser holds outside it is left out. */
async function heapOf(devTools: CDPSession): Promise<{ code: number; data: number }> {
  let json = "";
  const add = ({ chunk }: { chunk: string }) => (json += chunk);
  devTools.on("HeapProfiler.addHeapSnapshotChunk", add);
  await devTools.send("HeapProfiler.takeHeapSnapshot");
  devTools.off("HeapProfiler.addHeapSnapshotChunk", add);
  const { snapshot, nodes } = JSON.parse(json) as HeapSnapshot;
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const bytes = { code: 0, data: 0 };
  for (let at = 0; at < nodes.length; at += fields.length) {
    const field = (name: string) => nodes[at + fields.indexOf(name)] ?? NaN;
    const type = types[0][field("type")];
    if (type !== "native") bytes[type === "code" ? "code" : "data"] += field("self_size");
  }
  return bytes;
}

/** Runs in the page: presses Play as soon as there is one, and notes when the avatar is first drawn. */
function playAtOnce(): void {
  const look = () => {
    const seen = window.observeThrong?.();
    if (seen?.avatar && seen.posedAtMs) document.body.dataset.playingAtMs = String(performance.now());
    else setTimeout(look, 10);
    if (seen && !document.body.dataset.menuAtMs) {
      document.body.dataset.menuAtMs = String(performance.now());
      document.getElementById("play")?.click();
    }
  };
  look();
}

test.each(["WebGL", "Canvas"])("a first visit at 10 Mbit/s, on %s", async (painter) => {
  const server = await startServer("");
  const browser = await launchBrowser(...(painter === "Canvas" ? ["--disable-3d-apis"] : []));
  const visits = [];
  for (let visit = 0; visit < VISITS; visit++) {
    const page = await browser.newPage(LAPTOP);
    const devTools = await page.context().newCDPSession(page);
    let bytes = 0;
    devTools.on("Network.loadingFinished", ({ encodedDataLength }) => (bytes += encodedDataLength));
    await devTools.send("Network.enable");
    await devTools.send("Network.emulateNetworkConditions", LINK);
    await page.addInitScript(playAtOnce);
    await page.goto(server.url);
    const noted = async (name: string) => Math.round(Number(await page.locator(`[${name}]`).getAttribute(name)));
    visits.push({ menuMs: await noted("data-menu-at-ms"), playingMs: await noted("data-playing-at-ms"), bytes });
    await page.close();
  }
  console.log(painter, visits, { medianPlayingMs: median(visits.map(({ playingMs }) => playingMs)) });
});

test.each([
  // So few pixels that a software GPU keeps up, as a real one would. The detail is held at full.
  { painter: "WebGL", density: 0.15, slowdown: 1 },
  { painter: "WebGL", density: 1, slowdown: 1 },
  { painter: "WebGL", density: 1, slowdown: 6 },
  { painter: "Canvas", density: 1, slowdown: 1 },
])("200 fighters on $painter at density $density, slowed $slowdown times", async ({ painter, density, slowdown }) => {
  const server = await startServer(CROWD);
  const browser = await launchBrowser(...(painter === "Canvas" ? ["--disable-3d-apis"] : []));
  const page = await browser.newPage({ ...LAPTOP, deviceScaleFactor: density });
  if (density < 1) await page.addInitScript(() => localStorage.setItem("throng.full-detail", "on"));
  const player = await Player.visit(page, server.url);
  await player.join("Watcher");
  const devTools = await player.page.context().newCDPSession(player.page);
  await devTools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  for (const endMs = Date.now() + 8000; Date.now() < endMs;) {
    await player.headFor({ x: 0, y: 0 });
    await sleep(200);
  }
  await player.halt();

  const before = await metricsOf(devTools);
  const seconds = 10;
  const pictures = await player.page.evaluate(async (ms) => {
    let count = 0;
    for (const endMs = performance.now() + ms; performance.now() < endMs; count++)
      await new Promise(requestAnimationFrame);
    return count;
  }, seconds * 1000);
  const after = await metricsOf(devTools);
  const { entities, detail } = await player.observe();
  console.log({
    painter,
    density,
    slowdown,
    fighters: entities.filter(({ label }) => label).length,
    scriptMsPerPicture: rounded((1000 * (after("ScriptDuration") - before("ScriptDuration"))) / pictures),
    picturesPerSecond: pictures / seconds,
    ...detail,
  });
});

test("memory over 150 lives", async () => {
  const server = await startServer(SLAUGHTER);
  const player = await Player.open(await launchBrowser(), server.url, { viewport: { width: 640, height: 400 } });
  const { page } = player;
  const devTools = await page.context().newCDPSession(page);
  await player.pressPlay("Phoenix");
  const rows = [];
  // The first ten warm up the compiler and the caches of art.
  for (let life = 1, last = ""; life <= 160; life++) {
    await expect
      .poll(async () => {
        const { life } = await player.observe();
        return life?.id !== last && life?.outcome?.saved && (last = life.id);
      })
      .toBeTruthy();
    if (life % 50 === 10) {
      await devTools.send("HeapProfiler.collectGarbage");
      const metric = await metricsOf(devTools);
      const heapMb = rounded(metric("JSHeapUsedSize") / 1e6);
      const { code, data } = await heapOf(devTools);
      const [codeMb, dataMb] = [rounded(code / 1e6), rounded(data / 1e6)];
      rows.push({ life, heapMb, codeMb, dataMb, nodes: metric("Nodes"), listeners: metric("JSEventListeners") });
    }
    await page.locator("#again").dispatchEvent("click");
  }
  console.table(rows);
});
