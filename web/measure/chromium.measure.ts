import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../e2e/browser";
import { Player } from "../e2e/player";
import { Arena, now, PORT } from "./arena";
import { type FighterRow, Fighters } from "./fighters";
import { accuracy, type Picture, recoveryMs } from "./judge";

/** The page alone uses this address, so the crowd loses nothing. */
const HOST = "127.0.0.2";

/** Has the kernel of this network namespace drop a share of the page's packets, both ways. */
function drop(percent: number): void {
  const chance = percent < 100 ? `numgen random mod 100 < ${percent}` : "";
  const rules = ["saddr", "daddr"].map((end) => `ip ${end} ${HOST} ${chance} drop;`).join(" ");
  const input = `table ip loss; delete table ip loss; table ip loss { chain in { type filter hook input priority 0; ${rules} }; }`;
  execFileSync("nft", [input]);
}

type Sample = Omit<Picture, "drawn"> & { drawn: FighterRow[] };

/** Runs in the page: notes every picture, and plays again after a knock-out. */
function watch(): void {
  const samples: Sample[] = [];
  const note = () => {
    requestAnimationFrame(note);
    const seen = window.observeThrong?.();
    if (!seen?.avatar) return;
    const drawn = seen.entities.filter(({ label }) => label).map(({ id, x, y }): FighterRow => [id, x, y]);
    samples.push({ atMs: performance.timeOrigin + (seen.posedAtMs ?? 0), own: seen.avatar.id, drawn });
  };
  note();
  Object.assign(window, { samples });
}

test.each(["webtransport", "websocket"])("Chromium on %s", async (transport) => {
  const arena = await Arena.start(60, "busy", ["--simulate-lag", "100ms"]);
  const url = `http://${HOST}:${PORT}/${transport === "websocket" ? "?transport=websocket" : ""}`;
  const player = await Player.open(await launchBrowser(), url);
  expect((await player.join("Watcher")).transport).toBe(transport);
  await player.page.keyboard.press("F2");
  await player.page.evaluate(watch);
  onTestFinished(() => drop(0));
  drop(5);

  const wander = async (ms: number) => {
    const untilMs = now() + ms;
    while (now() < untilMs) {
      await sleep(100);
      const angle = now() / 700 + Math.random();
      await player.pointAt(100 * Math.cos(angle), 100 * Math.sin(angle));
      if (await player.button("Play again").isVisible()) await player.button("Play again").click();
    }
  };
  await wander(3000);
  const fromMs = now();
  await wander(30_000);
  const [untilMs, overlay] = [now(), await player.page.getByLabel("Connection").innerText()];
  drop(100);
  await sleep(3000);
  drop(5);
  const backMs = now();
  await wander(6000);

  const samples = await player.page.evaluate(() => (window as unknown as { samples: Sample[] }).samples);
  const pictures = samples.map((sample) => ({ ...sample, drawn: new Fighters(sample.drawn) }));
  const steady = pictures.filter(({ atMs }) => atMs > fromMs && atMs < untilMs);
  const recovery = Math.round(recoveryMs(pictures, arena, backMs));
  console.log({ overlay: overlay.replace(/\s+/g, " "), ...accuracy(steady, arena), recovery });
  expect(recovery).toBeLessThan(Infinity);
});
