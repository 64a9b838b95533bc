import type { GameInfo } from "../../gen/throng/v1/game_pb";
import { type PlayerProgress, type Quest, QuestKind } from "../../gen/throng/v1/progress_pb";
import { element } from "../dom";
import type { Services } from "../services";
import { Sheet } from "../sheet";
import { formatTimeLeft, questRow, UNAVAILABLE } from "./parts";

/** Today's quests, each game's line, and the hidden ones that have been found. */
export function openQuestList(services: Services, chosen: GameInfo): void {
  const { progress } = services;
  const sheet = new Sheet("Quests");
  sheet.root.classList.add("wide");
  let shown: string | undefined;
  const update = () => {
    const { mine, unavailable } = progress;
    // Making the same rows anew would fold the lines up, and take the focus from one.
    const showing = mine?.quests.map(({ id, count }) => `${id} ${count}`).join() ?? String(unavailable);
    if (showing === shown) return;
    shown = showing;
    const waiting = element("p", "quiet", unavailable ? UNAVAILABLE : "Loading…");
    sheet.fill("Quests", ...(mine ? sections(services, mine, chosen) : [waiting]));
  };
  progress.changed.listen(update, sheet.closed);
  update();
  void progress.refresh();
}

function sections({ progress, catalog }: Services, mine: PlayerProgress, chosen: GameInfo): HTMLElement[] {
  const ofKind = (wanted: QuestKind) => mine.quests.filter(({ kind }) => kind === wanted);
  const heading = (title: string, note: string) => element("h3", "", title, element("small", "badge", note));
  const list = (quests: Quest[], isLocked: (index: number) => boolean = () => false) =>
    element("ul", "quests", ...quests.map((quest, index) => questRow(progress, quest, { locked: isLocked(index) })));

  const lines = catalog.games.flatMap(({ info: { name, title } }) => {
    const steps = ofKind(QuestKind.TEACHING).filter(({ game }) => game === name);
    const done = steps.filter(({ done }) => done).length;
    const summary = element("summary", "", title, element("small", "badge", `${done} of ${steps.length}`));
    const line = element(
      "details",
      "",
      summary,
      list(steps, (index) => index > done),
    );
    line.open = name === chosen.name && done < steps.length;
    return steps.length > 0 ? [line] : [];
  });
  const [daily, hidden] = [ofKind(QuestKind.DAILY), ofKind(QuestKind.HIDDEN)];
  const hiddenNote = mine.hiddenLeft > 0 ? `${mine.hiddenLeft} left to find` : "All found";
  return [
    ...(daily.length > 0 ? [heading("Daily", `New in ${formatTimeLeft(mine.dailiesEndAtMs)}`), list(daily)] : []),
    ...(lines.length > 0 ? [element("h3", "", "Learn the games"), ...lines] : []),
    ...(hidden.length + mine.hiddenLeft > 0 ? [heading("Hidden", hiddenNote), list(hidden)] : []),
    element("p", "quiet", "Play in private rooms does not count."),
  ];
}
