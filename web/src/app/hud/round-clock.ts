import type { Replica } from "../../client/replica";
import { TICKS_PER_SECOND } from "../../client/units";
import { type Round, RoundPhase } from "../../gen/throng/v1/play_pb";
import { byId, element, setText } from "../dom";
import { emblemIcon, teamEmblem } from "../emblems";
import { formatClock } from "../format";
import { teamScore } from "../people";
import { speaker } from "../sound/speaker";
import { CUES } from "../sound/tones";

const URGENT_SECONDS = 10;
/** A longer wait is for players to connect, and will be cut short when they have. */
const COUNT_DOWN_SECONDS = 5;

/** A round's count-down, clock and team scores. */
export class RoundClock {
  private readonly root = byId("round");
  private readonly clock = element("strong", "clock");
  private readonly countDown = byId("count-down");
  private readonly count = byId("count");
  private beepedAt: number | undefined;
  private listed: Round | undefined;

  update({ round, team }: Replica, tick: number): void {
    this.root.hidden = !round;
    this.countDown.hidden = round?.phase !== RoundPhase.WAITING;
    if (!round) return;
    if (round !== this.listed) this.list(round, team);
    const seconds =
      round.endsAtTick > 0 ? Math.max(Math.ceil((round.endsAtTick - tick) / TICKS_PER_SECOND), 0) : undefined;
    const running = round.phase === RoundPhase.PLAYING && seconds !== undefined;
    setText(this.clock, running ? formatClock(seconds) : round.phase === RoundPhase.OVER ? "0:00" : "–:––");
    this.clock.classList.toggle("urgent", running && seconds <= URGENT_SECONDS);
    const counting = seconds !== undefined && seconds <= COUNT_DOWN_SECONDS;
    setText(this.count, counting ? String(Math.max(seconds, 1)) : "Waiting for players…");
    this.count.classList.toggle("counting", counting);
    if (counting && seconds > 0 && seconds !== this.beepedAt && round.phase !== RoundPhase.OVER)
      speaker.play(CUES.count);
    this.beepedAt = seconds;
  }

  private list(round: Round, ownTeam: number): void {
    this.listed = round;
    const scores = round.teamScores.length > 1 ? round.teamScores : [];
    const [first = "", ...rest] = scores.map((score, index) => teamScore(index + 1, score, ownTeam));
    this.root.replaceChildren(first, this.clock, ...rest);
    const emblem = teamEmblem(ownTeam);
    byId("count-team").replaceChildren(...(emblem ? [emblemIcon(emblem), ` You are on team ${emblem.name}`] : []));
  }
}
