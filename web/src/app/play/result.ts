import { verdictOf } from "../../client/verdict";
import { type Life, type Outcome, type Round, RoundPhase, type Welcome } from "../../gen/throng/v1/play_pb";
import type { Reward } from "../../gen/throng/v1/progress_pb";
import { byId } from "../dom";
import { formatClock, formatCount, PERIODS } from "../format";
import { PartyStep } from "../party/party-step";
import { personTag, teamScore } from "../people";
import { LifeProgress } from "../progress/life-progress";
import type { Services } from "../services";
import { figure } from "../widgets";
import type { Exits } from "./match-options";

const VERDICTS = { victory: "Victory", draw: "Draw", defeat: "Defeat" };
/** In the order of `PERIODS`. */
const RECORDS = ["Your best today", "Your best this week", "New best!"];

/** The screen between lives, and after a round. */
export class ResultScreen {
  /** How the round went, in a line; empty in an arena. */
  summary = "";
  /** Whether the card is put away, so that the player can watch. */
  folded = false;

  private readonly root = byId("result");
  private readonly again = byId("again");
  private readonly toMenu = byId("to-menu");
  private readonly best = byId("result-best");
  private readonly ranks = byId("result-ranks");
  private readonly progress: LifeProgress;
  private inRound = false;
  private rankedLife: string | undefined;

  constructor(
    private readonly services: Services,
    on: Exits & { again: () => void; wardrobe: () => void },
  ) {
    this.progress = new LifeProgress(services.progress);
    byId("result-wardrobe").addEventListener("click", on.wardrobe);
    const partyStep = new PartyStep(services.party, on.partyStep);
    this.again.after(partyStep.root);
    this.again.addEventListener("click", on.again);
    this.toMenu.addEventListener("click", on.leave);
    byId("result-fold").addEventListener("click", () => (this.root.hidden = this.folded = true));
    // The card comes in late and takes focus only then, so that the fight's last click or key press misses it.
    this.root.addEventListener("animationend", ({ target }) => {
      if (target !== this.root || document.activeElement instanceof HTMLInputElement) return;
      (this.again.hidden ? this.toMenu : this.again).focus();
    });
    services.party.changed.listen(() => this.showExits());
  }

  show(welcome: Welcome, life: Life, round: Round | undefined): void {
    const { id, outcome } = life;
    if (!outcome || !welcome.game) return;
    this.inRound = welcome.game.rounds !== undefined;
    byId("result-fold").hidden = this.inRound && round?.phase !== RoundPhase.PLAYING;
    this.showHeading(outcome, welcome.team, round?.teamScores ?? []);
    byId("result-score").textContent = formatCount(outcome.score);
    byId("result-counters").replaceChildren(
      ...welcome.game.counters.map((label, index) => figure(label, formatCount(outcome.counters[index] ?? 0))),
      figure("Time", formatClock(outcome.seconds)),
    );
    const note = byId("result-saved");
    note.textContent = outcome.saved ? "Score saved" : "Saving your score…";
    if (welcome.private) note.textContent = "Scores in a private room stay off the boards.";
    note.classList.toggle("saved", outcome.saved && !welcome.private);
    if (outcome.saved && !welcome.private) void this.showRanks(welcome.game.name, id, outcome.score);
    this.progress.show(welcome, life);
    this.showExits();
    // With the round over, there is nothing left to watch.
    if (round?.phase === RoundPhase.OVER) this.folded = false;
    this.root.hidden = this.folded;
  }

  get won(): boolean {
    return this.root.dataset.verdict === "victory";
  }

  /** Returns whether the card is up, and has taken it. */
  showReward(reward: Reward): boolean {
    return !this.folded && this.progress.take(reward);
  }

  unfold(): void {
    this.root.classList.add("at-once");
    this.root.hidden = this.folded = false;
  }

  hide(): void {
    this.root.hidden = true;
    this.root.classList.remove("at-once");
    this.folded = false;
    this.summary = this.best.textContent = "";
    this.rankedLife = undefined;
    this.ranks.replaceChildren();
    this.progress.hide();
  }

  private showHeading({ placing, by, score }: Outcome, team: number, teamScores: number[]): void {
    const heading = byId("result-cause");
    const teams = teamScores.length > 1 ? teamScores : [];
    byId("result-teams").replaceChildren(...teams.map((points, index) => teamScore(index + 1, points, team)));
    const verdict = placing > 0 ? verdictOf(placing, team, teams) : undefined;
    this.root.dataset.verdict = verdict ?? "";
    if (!verdict) {
      heading.replaceChildren(...(by ? ["Knocked out by ", personTag(by)] : ["Game over"]));
      return;
    }
    const title = teams.length === 0 && placing > 1 ? `Place ${placing}` : VERDICTS[verdict];
    heading.textContent = title;
    const ownFirst = [...teams.slice(team - 1, team), ...teams.filter((_, index) => index !== team - 1)];
    this.summary = `${`${title} ${ownFirst.join("–")}`.trim()}. You scored ${formatCount(score)}.`;
  }

  private showExits(): void {
    const inParty = this.services.party.withFriends !== undefined;
    this.again.hidden = inParty && this.inRound;
    this.toMenu.textContent = inParty ? "Back to party" : "Menu";
  }

  private async showRanks(game: string, lifeId: string, score: number): Promise<void> {
    const { api, session } = this.services;
    const accountId = session.identity?.accountId;
    if (this.rankedLife === lifeId || !accountId) return;
    this.rankedLife = lifeId;
    const asked = PERIODS.map(({ period }) => api.highscore.around({ game, period, accountId, lifeId }));
    // The card is whole without them.
    const boards = await Promise.all(asked).catch(() => []);
    if (this.rankedLife !== lifeId) return;
    this.best.textContent = RECORDS.findLast((_, index) => score > 0 && boards[index]?.setByLife) ?? "";
    this.ranks.replaceChildren(
      ...PERIODS.flatMap(({ title }, index) => {
        const { rank = 0, size = 0 } = boards[index] ?? {};
        return rank > 0 ? [figure(title, `#${formatCount(rank)}`, `of ${formatCount(size)}`)] : [];
      }),
    );
  }
}
