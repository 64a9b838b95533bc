import { ease, easeAngle, remaining } from "./easing";
import type { Label, State } from "./frame";
import type { Point, Track } from "./motion";
import { attached } from "./trail";
import { headingToRadians } from "./units";

const TURNING_MS = 45;
const GROWING_MS = 140;

/** Where an entity is shown. The angle and the aim are in radians. */
export interface Pose extends Point {
  angle: number;
  aim: number;
  radius: number;
}

/** What the server has said of one entity, and the pose that is eased toward that. */
export class Entity {
  readonly drawn: Pose;
  /** Set when the server says so: the entity was destroyed, or left the view. */
  gone = false;
  /** It came as stock, so a cut may drop it. */
  stocked = false;
  /** The path behind it as of the newest frame, newest first. Draw `drawnTrail()` instead. */
  trail: Point[] = [];
  /** Its reckoned path from the present picture back to that frame. Kept only while it has a trail. */
  lead: readonly Point[] = [];
  /** What moved it in the tick of its record, besides its course. */
  push: Point | undefined;
  private posed = false;

  constructor(
    readonly id: number,
    readonly kind: number,
    public track: Track,
    public state: State,
    public label: Label | undefined,
  ) {
    const [angle, aim] = [headingToRadians(track.heading), headingToRadians(state.aim)];
    this.drawn = { x: track.x, y: track.y, angle, aim, radius: state.radius };
  }

  value(index: number): number {
    return this.state.values[index] ?? 0;
  }

  hasEffect(kind: number): boolean {
    return ((this.state.effects >>> kind) & 1) === 1;
  }

  /** The trail as it should be shown: from the drawn position back, and no longer than its length. */
  drawnTrail(): Point[] {
    const { trailLength } = this.state;
    // The lead takes the newest point's place, since an avatar may be shown a moment short of that.
    return trailLength === undefined ? [] : attached([...this.lead, ...this.trail.slice(1)], this.drawn, trailLength);
  }

  /**
   * Moves the pose along the true path, from `before` to `after`, and shrinks only its distance
   * from that path. Steady motion thus has no lag, and a correction is never a jump.
   * The heading and the aim are in 1/256 of a turn.
   */
  follow(before: Point, after: Point, heading: number, aim: number, elapsedMs: number, correctionMs: number): void {
    const { drawn } = this;
    const kept = this.posed ? remaining(elapsedMs, correctionMs) : 0;
    this.posed = true;
    drawn.x = after.x + (drawn.x - before.x) * kept;
    drawn.y = after.y + (drawn.y - before.y) * kept;
    drawn.angle = easeAngle(drawn.angle, headingToRadians(heading), elapsedMs, TURNING_MS);
    drawn.aim = easeAngle(drawn.aim, headingToRadians(aim), elapsedMs, TURNING_MS);
    drawn.radius = ease(drawn.radius, this.state.radius, elapsedMs, GROWING_MS);
  }
}
