import { contains, type Pointer, type Screen, type Surface } from "../../app/render/screen";
import { speaker } from "../../app/sound/speaker";
import type { Entity } from "../../client/entity";
import type { Match } from "../../client/match";
import type { ProgressClient } from "../../client/progress";
import { TICKS_PER_SECOND } from "../../client/units";
import { type Item, Slot } from "../../gen/throng/v1/progress_pb";
import { DANGER, GOLD, SEA, TEXT } from "./art";
import { type Cabinet, drawBanner, drawCabinet, type Instant, noticeOf, POWER_BUTTON, SWAP_BUTTON } from "./cabinet";
import { Gunner } from "./gunner";
import { FULL, inSlots, layOut, type Place, SMALL } from "./layout";
import { Miniature, nameOf } from "./miniature";
import { Playfield } from "./playfield";
import { NEXT_TARGET } from "./scheme";
import { Sendings } from "./sendings";
import { MUZZLE, UP } from "./shot";
import { SEND, soundEvent } from "./sounds";
import { ACTION, type Contestant, decodeFace, type Face, STAGE, standingOf, type Told } from "./state";

const FINALISTS = 3;
const HINTED_SHOTS = 3;
const HINTS = {
  desk: ["Point to aim, and click to shoot", "Click a rival to target them"],
  touch: ["Drag to aim, and lift to shoot", "Tap a rival to target them"],
  pad: ["The stick aims, and A shoots", "Y targets a rival"],
} as const;
const NO_FACE: Face = { ...decodeFace(new Uint8Array()), aim: UP };

/** The player's board, or the one that they watch, among those of the rivals. */
export class BubblesScreen implements Screen {
  private gunner: Gunner | undefined;
  private main: Place | undefined;
  private rivals: { rival: Contestant; place: Place }[] = [];
  private readonly miniatures = new Map<number, Miniature>();
  private readonly watched = new Map<number, { data: Uint8Array; face: Face; field: Playfield }>();
  private readonly sendings = new Sendings();
  private attacks: number | undefined;
  private event = 0;
  private aimingByTouch = false;
  private drawnAtMs = performance.now();

  constructor(
    private readonly match: Match,
    private readonly progress: Pick<ProgressClient, "outfitOf">,
  ) {}

  /** A mouse shoots as it is pressed. A finger aims while it is down, and shoots as it lifts. */
  point(pointer: Pointer, nowMs: number): void {
    const { gunner, main } = this;
    const { phase, touch } = pointer;
    const rival = phase === "down" && this.rivals.find(({ place }) => contains(place.box, pointer))?.rival;
    if (rival) this.choose(rival);
    if (rival || !gunner || !main) return;
    const at = inSlots(main, pointer);
    if (phase === "down" && (pointer.secondary || contains(SWAP_BUTTON, at))) gunner.wish(ACTION.swap, nowMs);
    else if (phase === "down" && contains(POWER_BUTTON, at)) gunner.wish(ACTION.power, nowMs);
    else if (phase !== "cancel" && (!touch || phase === "down" || this.aimingByTouch)) {
      gunner.aimAt(at);
      this.aimingByTouch = touch;
      // Lifting below the cannon takes the shot back.
      if (touch ? phase === "up" && at.y < MUZZLE.y : phase === "down") gunner.wish(ACTION.shoot, nowMs);
    }
    if (phase === "up" || phase === "cancel") this.aimingByTouch = false;
  }

  draw(surface: Surface, nowMs: number): string {
    const { context, device } = surface;
    const { world } = this.match;
    const { avatar, followed, own } = world.replica;
    const standing = standingOf(world.replica);
    const instant: Instant = { standing, tick: world.presentTick(nowMs), nowMs, device };
    if (standing.event !== this.event) soundEvent(standing.event);
    this.event = standing.event;
    this.steer(surface, instant);
    const { gunner } = this;

    const { contestants, stage } = standing;
    const playing = contestants.filter(({ placing }) => placing === 0);
    const final = stage >= STAGE.break;
    const shown = contestants.filter(({ placing }) => !final || placing <= FINALISTS);
    const subject =
      shown.find(({ entity }) => entity === (avatar ?? followed)) ??
      playing[0] ??
      shown.find(({ placing }) => placing === 1);
    const others = shown.filter((other) => other !== subject);
    const { main, rivals } = layOut(
      surface.safe,
      others.length,
      final ? FULL : SMALL,
      !gunner && stage !== STAGE.waiting,
    );
    this.main = main;
    this.rivals = others.flatMap((rival, index) => (rivals[index] ? [{ rival, place: rivals[index] }] : []));

    context.fillStyle = SEA;
    context.fillRect(0, 0, surface.width, surface.height);
    this.drawRivals(surface, final, instant);
    const progress = stage === STAGE.waiting ? "Bubbles" : final ? "Final" : `${playing.length} left`;
    const watching = subject && this.watch(subject, nowMs);
    const cabinet: Cabinet = gunner
      ? {
          field: gunner.field,
          gunner,
          title: progress,
          score: own.score,
          background: this.worn(avatar, Slot.BACKGROUND),
        }
      : {
          field: new Playfield(NO_FACE),
          score: 0,
          ...watching,
          title: watching ? `${progress} · ${watching.title}` : progress,
        };
    within(context, main, () => {
      drawCabinet(context, cabinet, instant);
      drawNews(context, instant, subject?.placing ?? 0, gunner);
    });
    if (gunner) this.noticeAttack(gunner.told, main, nowMs);
    else if (subject) this.sendings.watch(subject, this.worn(subject.entity, Slot.SENDING), main, nowMs);
    this.sendings.draw(context, gunner && main.box, nowMs);
    for (const seat of this.watched.keys()) if (!final && seat !== subject?.seat) this.watched.delete(seat);
    return [progress, noticeOf(standing)?.text].filter(Boolean).join(". ");
  }

  private steer({ hands }: Surface, { standing, nowMs }: Instant): void {
    const { world } = this.match;
    const elapsedMs = nowMs - this.drawnAtMs;
    this.drawnAtMs = nowMs;
    const told = world.replica.avatar && (world.replica.private as Told | undefined);
    this.gunner = told && (this.gunner ?? new Gunner(world, told));
    if (!told || !this.gunner) return;
    // Straight up or down leaves a rounding error, which must not count as a turn.
    this.gunner.turn(Math.abs(hands.push.x) < 0.01 ? 0 : hands.push.x, elapsedMs);
    for (const control of hands.pressed) {
      if (control === NEXT_TARGET) this.targetNext(told.target);
      else this.gunner.wish(control, nowMs);
    }
    this.gunner.update(told, standing, nowMs, elapsedMs);
  }

  private noticeAttack({ attacks: [attacks, seat] }: Told, main: Place, nowMs: number): void {
    const victim = this.rivals.find(({ rival }) => rival.seat === seat)?.place;
    if (victim && attacks !== (this.attacks ?? attacks)) {
      this.sendings.launch(this.worn(this.match.world.replica.avatar, Slot.SENDING), main, victim, nowMs);
      speaker.play(SEND);
    }
    this.attacks = attacks;
  }

  private worn(entity: Entity | undefined, slot: Slot): Item | undefined {
    return this.progress.outfitOf(entity?.label)[slot];
  }

  /** After the last rival comes none. */
  private targetNext(target: number | null): void {
    const next = this.rivals.find(({ rival }) => rival.placing === 0 && rival.seat > (target ?? -1));
    this.match.tell({ target: next?.rival.seat ?? null });
  }

  /** A player chooses whom to attack, and anyone else whom to watch. */
  private choose({ seat, placing, entity: { label } }: Contestant): void {
    if (placing > 0) return;
    if (this.gunner) this.match.tell({ target: this.gunner.told.target === seat ? null : seat });
    else if (label) this.match.seat.send({ case: "follow", value: label.player });
  }

  private watch(contestant: Contestant, nowMs: number): Cabinet {
    const { data } = contestant.entity.state;
    const known = this.watched.get(contestant.seat);
    const face = known?.data === data ? known.face : decodeFace(data);
    const field = known?.field ?? new Playfield(face);
    this.watched.set(contestant.seat, { data, face, field });
    field.follow(face, false, nowMs);
    const background = this.worn(contestant.entity, Slot.BACKGROUND);
    return { field, title: nameOf(contestant), score: contestant.score, background };
  }

  private drawRivals({ context, density }: Surface, final: boolean, instant: Instant): void {
    for (const { rival, place } of this.rivals) {
      this.sendings.watch(rival, this.worn(rival.entity, Slot.SENDING), place, instant.nowMs);
      if (final) {
        within(context, place, () => {
          drawCabinet(context, this.watch(rival, instant.nowMs), instant);
          drawPlacing(context, rival.placing);
        });
      } else {
        const miniature = this.miniatures.get(rival.seat) ?? new Miniature();
        this.miniatures.set(rival.seat, miniature);
        miniature.draw(context, rival, place, density, this.worn(rival.entity, Slot.BACKGROUND));
      }
      if (rival.seat !== this.gunner?.told.target) continue;
      const { x, y, width, height } = place.box;
      Object.assign(context, { strokeStyle: GOLD, lineWidth: 3, lineJoin: "round" });
      context.strokeRect(x, y, width, height);
    }
  }
}

function within(context: CanvasRenderingContext2D, { x, y, unit }: Place, draw: () => void): void {
  context.save();
  context.translate(x, y);
  context.scale(unit, unit);
  draw();
  context.restore();
}

function drawPlacing(context: CanvasRenderingContext2D, placing: number): void {
  if (placing > 0)
    drawBanner(context, placing === 1 ? "Winner!" : `Place ${placing}`, placing === 1 ? GOLD : DANGER, 6);
}

function drawNews(context: CanvasRenderingContext2D, instant: Instant, placing: number, gunner?: Gunner): void {
  const { standing, tick, device } = instant;
  const opening =
    standing.stage === STAGE.heat && !noticeOf(standing) && (gunner?.face.shots ?? Infinity) < HINTED_SHOTS;
  if (placing > 0) {
    drawPlacing(context, placing);
  } else if (standing.stage === STAGE.break) {
    const seconds = Math.max(Math.ceil((standing.until - tick) / TICKS_PER_SECOND), 1);
    drawBanner(context, `The final starts in ${seconds}`, GOLD, 7);
  } else if (standing.stage === STAGE.waiting || opening) {
    const [shooting, targeting] = HINTS[device];
    drawBanner(context, shooting, TEXT, 8.8);
    drawBanner(context, targeting, TEXT);
  }
}
