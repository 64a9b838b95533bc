import { expect, test } from "vitest";
import { launchBrowser } from "./browser";
import { QUIET_ARENA, swingsOf } from "./melee";
import { heardBy, joinByLink, say, startParty } from "./party";
import { distance, Player } from "./player";
import { startServer } from "./server";

test("party chat stays text, and a sender can be reported and muted", async () => {
  const markup = "<b>hi</b> <img src=x> &amp;";
  const server = await startServer(QUIET_ARENA);
  const browser = await launchBrowser();
  const talker = await Player.open(browser, server.url);
  const listener = await joinByLink(browser, await startParty(talker, "Talker"), "Listener");

  await say(talker, markup);
  await expect.poll(() => heardBy(listener)).toEqual([markup]);
  expect(await listener.page.getByRole("log").locator("b, img").count()).toBe(0);

  await listener.button("Talker").click();
  await listener.button("Report").click();
  await listener.page.getByText("Reported.").waitFor();
  await listener.button("Mute").click();
  await say(talker, "Still here");
  await expect.poll(() => heardBy(talker)).toHaveLength(2);
  await listener.page.reload();
  await say(listener, "Quiet now");
  await expect.poll(() => heardBy(listener)).toEqual(["Quiet now"]);

  await listener.button("Unmute Talker").click();
  await expect.poll(() => heardBy(listener)).toEqual([markup, "Still here", "Quiet now"]);

  await listener.button("Talker").first().click();
  await listener.button("Mute").click();
  await expect.poll(() => heardBy(listener)).toEqual(["Quiet now"]);
  const otherTab = await listener.openTab(server.url);
  await otherTab.button("Unmute Talker").click();
  await expect.poll(() => heardBy(listener), { message: "an unmuting holds in every tab" }).toHaveLength(3);
});

test("typing in a room's chat neither steers nor strikes", async () => {
  const server = await startServer(`chat = "open"\n${QUIET_ARENA}`);
  const player = await Player.open(await launchBrowser(), server.url);
  await player.join("Typist");
  await player.page.keyboard.press("Enter");
  await player.page.keyboard.type("wait ");
  const before = await player.avatar();
  await player.headFor({ x: 0, y: 0 });
  await player.page.keyboard.type("a d w s and so", { delay: 40 });
  await player.halt();
  await player.page.keyboard.press("Enter");
  await expect.poll(() => heardBy(player)).toEqual(["wait a d w s and so"]);
  const after = await player.avatar();
  expect(swingsOf(after)).toBe(0);
  expect(distance(after, before)).toBeLessThan(25);

  await player.page.keyboard.press("Space");
  await player.page.keyboard.down(after.x > 0 ? "a" : "d");
  await expect.poll(async () => swingsOf(await player.avatar())).toBe(1);
  await expect.poll(async () => distance(await player.avatar(), after)).toBeGreaterThan(60);
});

test("with chat off, a party has none", async () => {
  const server = await startServer(`chat = "off"\n${QUIET_ARENA}`);
  const player = await Player.open(await launchBrowser(), server.url);
  await startParty(player, "Silent");
  expect(await player.page.getByRole("textbox", { name: "Message" }).count()).toBe(0);
  await player.button("Start").click();
  await player.playing();
  expect(await player.button("Open chat").count()).toBe(0);
});
