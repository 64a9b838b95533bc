import { element } from "../app/dom";
import { formatCount, formatMoment, PERIODS } from "../app/format";
import { createApi } from "../client/api";
import type { BoardEntry } from "../gen/throng/v1/highscore_pb";
import { banButton } from "./actions";
import { ask, labelled, note, selection, small } from "./forms";
import { PAGE, PagedView } from "./paged";
import type { Desk, View } from "./view";

type Score = BoardEntry & { game: string };

/** The boards, as players see them. */
export class ScoresView implements View {
  readonly root: HTMLElement;
  private readonly publicApi = createApi(new URL(location.href));
  private readonly game = selection({});
  private readonly period = selection(Object.fromEntries(PERIODS.map(({ title }, at) => [title, at])));
  private readonly board: PagedView<Score>;

  constructor(private readonly desk: Desk) {
    this.board = new PagedView<Score>(
      desk,
      {
        title: "Scores",
        empty: "This board is empty.",
        key: ({ game, accountId, score, achievedAtMs }) => [game, accountId, score, achievedAtMs].join(),
        columns: {
          Name: ({ name }) => name,
          Rank: ({ rank }) => formatCount(rank),
          Score: ({ score }) => formatCount(score),
          When: ({ achievedAtMs }) => formatMoment(achievedAtMs),
          Account: ({ accountId }) => accountId,
        },
        controls: (score) => [small("Remove", () => this.remove(score)), banButton(desk, score)],
      },
      (offset) => this.load(offset),
    );
    const filters = element("div", "filters", labelled("Game", this.game), labelled("Board", this.period));
    filters.addEventListener("change", () => {
      this.board.open();
      desk.refresh();
    });
    this.root = element("div", "view", filters, this.board.root);
  }

  async refresh(): Promise<void> {
    if (this.game.length === 0) {
      const { games } = await this.publicApi.matchmaker.listGames({});
      this.game.append(
        ...games.flatMap(({ info }) => (info && !info.unscored ? [new Option(info.title, info.name)] : [])),
      );
    }
    await this.board.refresh();
  }

  private async load(offset: number): Promise<Score[]> {
    const [game, period] = [this.game.value, PERIODS[this.period.selectedIndex]?.period];
    const { entries } = await this.publicApi.highscore.top({ game, period, offset, limit: PAGE });
    return entries.map((entry) => ({ ...entry, game }));
  }

  private remove({ game, accountId, score, achievedAtMs, name }: Score): void {
    const effect = note("It leaves every board for good. The player's next best takes its place.");
    ask(this.desk, "Remove", `${formatCount(score)} by ${name}`, [effect], async () => {
      await this.desk.api.removeScore({ game, accountId, score, achievedAtMs });
      return "Removed the score.";
    });
  }
}
