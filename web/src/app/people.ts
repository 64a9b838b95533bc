import { element } from "./dom";
import { emblemIcon, teamEmblem } from "./emblems";
import { formatCount } from "./format";

interface Named {
  name: string;
  bot?: boolean;
  team?: number;
}

/** `bdi` keeps a right-to-left name from reordering the words around it. */
export function personTag({ name, bot, team = 0 }: Named): HTMLElement {
  const tag = element("span", "person", element("bdi", "", name));
  const emblem = teamEmblem(team);
  if (emblem) tag.prepend(emblemIcon(emblem));
  if (bot) tag.append(element("small", "bot", "bot"));
  return tag;
}

export function rankedRow(rank: number, person: Named | HTMLElement, score: number, isOwn: boolean): HTMLElement {
  const row = element("li", isOwn ? "ranked own" : "ranked");
  row.append(
    element("span", "place", formatCount(rank)),
    person instanceof HTMLElement ? person : personTag(person),
    element("span", "points", formatCount(score)),
  );
  return row;
}

export function teamScore(team: number, score: number, ownTeam: number): HTMLElement {
  const emblem = teamEmblem(team);
  const chip = element("span", "team-score", emblem ? emblemIcon(emblem) : "", formatCount(score));
  if (team === ownTeam) chip.append(element("small", "", "you"));
  chip.style.setProperty("--team", emblem?.colour ?? "");
  return chip;
}
