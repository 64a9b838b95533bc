import type { Entity } from "../../client/entity";
import type { Point } from "../../client/motion";
import type { Outfit, ProgressClient } from "../../client/progress";
import { clamp } from "../../client/units";
import type { KnockOut } from "../../gen/throng/v1/play_pb";
import { type Item, Slot } from "../../gen/throng/v1/progress_pb";
import type { Camera } from "../render/camera";
import { WHITE } from "../render/colours";
import type { Attire, Moment } from "../render/game-art";
import { Quads } from "../render/quads";
import { quality } from "../render/quality";
import {
  BURST_MS,
  type Disc,
  dropMote,
  type Mote,
  MOTE_MS,
  type Put,
  putBurst,
  putMote,
  putWreath,
  WREATH_REACH,
} from "./effects";
import { MOTIF_RADIUS } from "./motifs";

const MAX_MOTES = 240;
const MAX_BURSTS = 8;
/** With more wreaths than this in view, they lose their sparks. */
const CROWD = 20;
/** The gap between two motes of a trail, in their radii. */
const MOTE_GAP = 1.5;
/** News of a knock-out and the going of the fallen's entity can be this far apart. */
const FALL_NEWS_MS = 1000;
/** A victor may have left the view by the time that its blow lands. */
const REMEMBERED_MS = 30_000;
const PLAIN_ATTIRE: Attire = { wreathReach: WREATH_REACH };

interface Wearer {
  skin: Item | undefined;
  lastMote: Point;
  motes: number;
}

/** Draws what the players in an arena wear. Its layer lies beneath them all, so it can hide none of them. */
export class Adornments {
  readonly layer = new Quads();

  private readonly wearers = new WeakMap<Entity, Wearer>();
  private readonly sightings = new Map<number, { at: Disc; outfit: Outfit; atMs: number }>();
  private motes: { trail: Item; mote: Mote; atMs: number }[] = [];
  private bursts: { item: Item; at: Disc; atMs: number }[] = [];
  private wreaths: { skin: Item; at: Disc; reach: number }[] = [];

  constructor(
    private readonly camera: Camera,
    private readonly progress: Pick<ProgressClient, "outfitOf">,
  ) {}

  /** Call it in each picture for every entity that stands for a player. */
  adorn(entity: Entity, moment: Moment, attire = PLAIN_ATTIRE): void {
    const { label, drawn } = entity;
    if (!label) return;
    const outfit = this.progress.outfitOf(label);
    this.sightings.set(label.player, { at: drawn, outfit, atMs: moment.nowMs });
    const [skin, trail] = [outfit[Slot.SKIN], outfit[Slot.TRAIL]];
    let wearer = this.wearers.get(entity);
    if (!wearer && !skin && !trail) return;
    wearer ??= { skin: undefined, lastMote: { x: drawn.x, y: drawn.y }, motes: entity.id };
    this.wearers.set(entity, wearer);
    if (skin !== wearer.skin) attire.coat?.(skin);
    wearer.skin = skin;
    if (!this.camera.sees(drawn, 3 * drawn.radius)) return;
    if (skin && attire.wreathReach > 0) this.wreaths.push({ skin, at: drawn, reach: attire.wreathReach });
    if (trail) this.layTrail(entity, wearer, trail, moment.nowMs);
  }

  showKnockOut({ fallen, by }: KnockOut, nowMs: number): void {
    const victim = fallen && this.sightings.get(fallen.player);
    const item = by && this.sightings.get(by.player)?.outfit[Slot.KNOCK_OUT];
    if (!item || !victim || nowMs - victim.atMs > FALL_NEWS_MS) return;
    const at = { x: victim.at.x, y: victim.at.y, radius: clamp(victim.at.radius, 28, 60) };
    this.bursts = [...this.bursts, { item, at, atMs: nowMs }].slice(-MAX_BURSTS);
  }

  /** Lays out the picture, once all of its wearers have been adorned. */
  finish(nowMs: number): void {
    this.motes = this.motes.filter(({ atMs }) => nowMs - atMs < MOTE_MS);
    this.bursts = this.bursts.filter(({ atMs }) => nowMs - atMs < BURST_MS);
    const tails = this.wreaths.length > CROWD ? 0 : Math.floor(3 * quality.detail.particles);
    for (const { trail, mote, atMs } of this.motes) putMote(this.put, trail, mote, nowMs - atMs);
    for (const { item, at, atMs } of this.bursts) putBurst(this.put, item, at, Math.max(nowMs - atMs, 0));
    for (const { skin, at, reach } of this.wreaths) putWreath(this.put, skin, at, reach, nowMs, tails);
    this.wreaths = [];
    this.layer.finish();
    for (const [player, { atMs }] of this.sightings) if (nowMs - atMs > REMEMBERED_MS) this.sightings.delete(player);
  }

  clear(): void {
    this.motes = [];
    this.bursts = [];
    this.sightings.clear();
  }

  private layTrail({ drawn, state }: Entity, wearer: Wearer, trail: Item, nowMs: number): void {
    const [across, down] = [drawn.x - wearer.lastMote.x, drawn.y - wearer.lastMote.y];
    const mote = dropMote(drawn, Math.atan2(down, across), wearer.motes, state.trailLength !== undefined);
    if (Math.hypot(across, down) < (MOTE_GAP * mote.radius) / Math.sqrt(quality.detail.particles)) return;
    wearer.lastMote = { x: drawn.x, y: drawn.y };
    wearer.motes += 1;
    if (this.motes.length < MAX_MOTES * quality.detail.particles) this.motes.push({ trail, mote, atMs: nowMs });
  }

  private readonly put: Put = (art, x, y, radius, angle, alpha) => {
    const scale = radius / MOTIF_RADIUS;
    // A floor on the detail spares a piece that shrinks away a texture for each halving.
    this.layer.draw(art, Math.max(scale * this.camera.pixelsPerUnit, 2), WHITE, alpha).at(x, y, angle, scale);
  };
}
