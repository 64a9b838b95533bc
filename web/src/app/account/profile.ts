import type { GameRecord, PastResult } from "../../gen/throng/v1/highscore_pb";
import type { Catalog } from "../catalog";
import { element } from "../dom";
import { formatClock, formatCount, formatMoment, formatSpan, PERIODS } from "../format";
import { personTag } from "../people";
import type { Services } from "../services";
import { Sheet } from "../sheet";
import { figure } from "../widgets";

/** Anyone's bests, totals and recent results. */
export function openProfile({ api, catalog }: Services, player: { accountId: string; name: string }): void {
  const sheet = new Sheet(personTag(player), element("p", "quiet", "Loading…"));
  sheet.root.classList.add("wide");
  void sheet.attempt(async () => {
    const { games, results } = await api.highscore.getProfile({ accountId: player.accountId });
    const recent = results.length > 0 ? resultsTable(results, catalog) : element("p", "quiet", "No results yet.");
    sheet.fill(
      personTag(player),
      ...games.flatMap((record) => [...bestsOf(record, catalog), totalsOf(record, catalog)]),
      recent,
    );
  });
}

export function bestsOf({ game, bests, rating }: GameRecord, catalog: Catalog): HTMLElement[] {
  const heading = element("h3", "", titleOf(game, catalog));
  if (rating !== undefined) heading.append(element("small", "badge", `Rating ${rating}`));
  const figures = PERIODS.map(({ period, title }) => {
    const best = bests.find((best) => best.period === period);
    return best ? figure(title, formatCount(best.score), `rank ${formatCount(best.rank)}`) : figure(title, "–");
  });
  return [heading, element("dl", "figures", ...figures)];
}

function totalsOf({ game, lives, score, seconds, counters }: GameRecord, catalog: Catalog): HTMLElement {
  const info = catalog.find(game);
  return element(
    "dl",
    "figures minor",
    figure(info?.rounds ? "Rounds" : "Lives", formatCount(lives)),
    figure("Total score", formatCount(score)),
    ...(info?.counters ?? []).map((label, index) => figure(label, formatCount(counters[index] ?? 0))),
    figure("Played", formatSpan(Number(seconds))),
  );
}

function resultsTable(results: PastResult[], catalog: Catalog): HTMLElement {
  const row = (cell: "th" | "td", texts: string[]) =>
    element("tr", "", ...texts.map((text) => element(cell, "", text)));
  const rows = results.map(({ game, score, seconds, endedAtMs, unranked, placing }) => {
    const what = [titleOf(game, catalog), placing > 0 && `place ${placing}`, unranked && "unranked"].filter(Boolean);
    return row("td", [what.join(" · "), formatMoment(endedAtMs), formatClock(seconds), formatCount(score)]);
  });
  return element(
    "table",
    "results",
    element("caption", "", "Recent results"),
    element("thead", "quiet", row("th", ["Game", "When", "Time", "Score"])),
    element("tbody", "", ...rows),
  );
}

function titleOf(game: string, catalog: Catalog): string {
  return catalog.find(game)?.title ?? game;
}
