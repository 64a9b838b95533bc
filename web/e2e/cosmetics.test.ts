import type { Browser } from "playwright-core";
import { expect, test } from "vitest";
import type { Box } from "../src/app/render/drawing";
import { FULL, layOut } from "../src/games/bubbles/layout";
import { launchBrowser } from "./browser";
import { chase, QUIET_ARENA } from "./melee";
import { joinByLink, startParty } from "./party";
import { Player, SMALL_WINDOW } from "./player";
import { configure, startServer } from "./server";

/** Each is earned by being in a party, and has a colour that nothing else on a board has. */
const GIFTS = ["knock-out", "background", "sending"]
  .map(
    (slot) => `
[[items]]
id = "${slot}"
title = "Gift"
slot = "${slot}"
motif = "gems"
colour = "${slot === "background" ? "#700000" : "#00ff00"}"
accent = "${slot === "background" ? "#700000" : "#00ff00"}"

[[hidden]]
id = "${slot}"
title = "Make a friend"
event = "party"
pays = 0
item = "${slot}"
`,
  )
  .join("");

/** With two colours nearly every other shot is an attack, and nothing but a click shoots. */
const DUEL = `
[games.bubbles]
players = 2
colours = 2
opening_rows = 4
shot_seconds = 600
break_seconds = 0
attack = { free = 0 }
ceiling = { heat_seconds = 600, final_seconds = 600 }
events = { gap_seconds = 3600 }
`;

/** Two pages in a party, the first of which wears the gifts on these tabs of the wardrobe. */
async function friends(browser: Browser, config: string, ...tabs: string[]): Promise<[Player, Player]> {
  const { configFile } = await configure(GIFTS);
  const { url } = await startServer(config, undefined, ["--quests", configFile]);
  const wearer = await Player.open(browser, url);
  const rival = await joinByLink(browser, await startParty(wearer, "Wearer"), "Rival");
  await wearer.button("Wardrobe").click();
  for (const tab of tabs) {
    await wearer.page.getByRole("radio", { name: tab }).check();
    await wearer.page.getByRole("radio", { name: /^Gift/ }).check();
    await wearer.button("Wear").click();
    await wearer.button("Take off").waitFor();
  }
  await wearer.button("Close").click();
  return [wearer, rival];
}

/** Runs in the page: the pixels of its next pictures that are pure red, or greenish, on a board and off it. */
async function countPixels(board: Box) {
  const canvas = document.querySelector<HTMLCanvasElement>("#screen");
  const counts = { red: { on: 0, off: 0 }, green: { on: 0, off: 0 } };
  for (let picture = 0; canvas && picture < 20; picture++) {
    await new Promise(requestAnimationFrame);
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    for (let at = 0; at < pixels.length; at += 4) {
      const [red = 0, green = 0, blue = 0] = [pixels[at], pixels[at + 1], pixels[at + 2]];
      const [x, y] = [((at / 4) % canvas.width) - board.x, Math.floor(at / 4 / canvas.width) - board.y];
      const where = x > 0 && x < board.width - 1 && y > 0 && y < board.height - 1 ? "on" : "off";
      if (red > 80 && green + blue < 16) counts.red[where] += 1;
      if (green > Math.max(red, blue) + 20) counts.green[where] += 1;
    }
  }
  return counts;
}

test("in Bubbles, a rival's background and attacks show on its board, and never on the player's own", async () => {
  const [wearer, rival] = await friends(await launchBrowser(), DUEL, "Boards", "Attacks");
  await wearer.pick("Bubbles");
  await rival.page.getByRole("heading", { name: "Bubbles" }).waitFor();
  await rival.page.emulateMedia({ reducedMotion: "no-preference" });
  await rival.button("Ready").click();
  await wearer.button("Start").click();
  await rival.page.getByRole("status").filter({ hasText: "Final" }).waitFor();

  const safe = await rival.page.locator("#screen-safe").boundingBox();
  const own = layOut(safe ?? { x: 0, y: 0, ...SMALL_WINDOW.viewport }, 1, FULL, false).main.box;
  const look = () => rival.page.evaluate(countPixels, own);
  await expect.poll(async () => (await look()).red.off).toBeGreaterThan(0);
  expect(await look()).toMatchObject({ red: { on: 0 }, green: { on: 0, off: 0 } });

  let [shots, overOwn] = [0, 0];
  await expect
    .poll(async () => {
      await wearer.pointAt(60 * Math.sin(2.4 * shots++), -60);
      await wearer.page.mouse.down();
      await wearer.page.mouse.up();
      const { green } = await look();
      overOwn += green.on;
      return green.off;
    })
    .toBeGreaterThan(0);
  expect(overOwn + (await look()).green.on).toBe(0);
});

test("a knock-out bursts in the victor's item, on the page of the fallen too", async () => {
  const arena = `${QUIET_ARENA}[games.melee.strike]\ndamage = 1000`;
  const [wearer, rival] = await friends(await launchBrowser(), arena, "Knock-outs");
  // A party's members cannot hurt each other.
  for (const friend of [wearer, rival]) await friend.button("Leave party").click();
  await wearer.join("Wearer");
  await rival.join("Rival");
  await expect.poll(async () => (await rival.sees("Wearer"))?.label?.outfit).toHaveLength(1);
  expect((await rival.observe()).adornments).toBe(0);

  const bursts = [wearer, rival].map(({ page }) =>
    page.waitForFunction(() => window.observeThrong?.().adornments, undefined, { timeout: 60_000 }),
  );
  await wearer.page.keyboard.down("Space");
  await Promise.all([...bursts, chase(wearer, "Rival", (prey) => prey === undefined)]);
  await expect.poll(async () => (await rival.observe()).adornments).toBe(0);
});
