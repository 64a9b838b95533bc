import { Container } from "pixi.js";
import type { Entity } from "../../client/entity";
import type { ProgressClient } from "../../client/progress";
import type { Replica } from "../../client/replica";
import type { KnockOut } from "../../gen/throng/v1/play_pb";
import { Adornments } from "../cosmetics/adornments";
import { reducedMotion } from "../dom";
import { Camera } from "./camera";
import { Crowd } from "./crowd";
import type { Figure, GameArt, Layers, Moment } from "./game-art";
import { createPainter, type Painter } from "./painter";
import { Particles } from "./particles";
import { Quads } from "./quads";
import { quality } from "./quality";
import { Scenery } from "./scenery";

const STALE_PICTURE_MS = 700;
/** An entity that goes from nearer the screen's edge than this may only have left the view. */
const EDGE_UNITS = 40;
const BACKDROP_UNITS_PER_MS = 0.012;
/** A backdrop that stands still need only keep up with the window's size. */
const STILL_REDRAW_MS = 500;

/** Draws a replica with a game's art. */
export class Stage {
  readonly camera = new Camera();

  private readonly layers: Layers = { floor: new Container(), actors: new Container() };
  private readonly quads: Moment["quads"] = { floor: new Quads(), actors: new Quads(), labels: new Quads() };
  private readonly particles = new Particles(this.camera);
  private readonly crowd = new Crowd();
  private readonly adornments: Adornments;
  private readonly figures = new Map<Entity, Figure | undefined>();
  private scenery: Scenery;
  private drawnAtMs = 0;
  private drawnReplica: Replica | undefined;

  static async create(canvas: HTMLCanvasElement, art: GameArt, progress: ProgressClient): Promise<Stage> {
    const world = new Container();
    return new Stage(await createPainter(canvas, world), world, art, progress);
  }

  private constructor(
    readonly painter: Painter,
    private readonly world: Container,
    public art: GameArt,
    progress: ProgressClient,
  ) {
    this.scenery = new Scenery(art.scenery);
    this.adornments = new Adornments(this.camera, progress);
    const { layers, quads, adornments, particles } = this;
    world.addChild(this.scenery.layer, layers.floor, quads.floor, adornments.layer);
    world.addChild(layers.actors, quads.actors, particles.layer, quads.labels);
    for (const layer of [layers.floor, layers.actors]) painter.isolate?.(layer);
  }

  setArt(art: GameArt): void {
    if (art === this.art) return;
    this.art = art;
    this.clearFigures();
    this.scenery.layer.destroy({ children: true });
    this.scenery = new Scenery(art.scenery);
    this.world.addChildAt(this.scenery.layer, 0);
  }

  showAction(avatar: Entity, action: number, nowMs: number): void {
    this.figures.get(avatar)?.act?.(action, nowMs);
  }

  showKnockOut(knockOut: KnockOut, nowMs: number): void {
    this.adornments.showKnockOut(knockOut, nowMs);
  }

  /** How many sprites of cosmetics are in the picture. */
  get adornmentCount(): number {
    return this.adornments.layer.shown.length;
  }

  draw(replica: Replica, nowMs: number): void {
    const elapsedMs = this.begin(nowMs);
    const { camera, crowd, particles, quads } = this;
    const { own } = replica;
    const subject = replica.avatar ?? replica.followed;
    const catchingUp = elapsedMs > STALE_PICTURE_MS || replica !== this.drawnReplica;
    // Until the subject's own record comes, there is nowhere better to look.
    const target =
      subject?.drawn ?? ((own.avatar ?? own.following) === undefined ? { x: own.cameraX, y: own.cameraY } : camera);
    camera.follow(subject, target, own.viewPercent || 100, elapsedMs);
    this.drawnReplica = replica;
    const isPlayer = (entity: Entity) => entity.label && this.figures.get(entity)?.attire !== false;
    crowd.count(() => [...replica.entities.values()].filter(isPlayer), camera, nowMs);
    this.updateFigures({ nowMs, elapsedMs, catchingUp, replica, camera, crowd, particles, quads });
    this.finish(elapsedMs);
  }

  /** Empty ground, drifting behind the menu. */
  drawBackdrop(nowMs: number): void {
    if (reducedMotion.matches && nowMs - this.drawnAtMs < STILL_REDRAW_MS) return;
    const elapsedMs = this.begin(nowMs);
    this.clearFigures();
    const drift = reducedMotion.matches ? 0 : nowMs * BACKDROP_UNITS_PER_MS;
    this.camera.follow(undefined, { x: drift, y: drift / 2 }, 100, elapsedMs);
    this.finish(elapsedMs);
  }

  private clearFigures(): void {
    for (const figure of this.figures.values()) figure?.destroy?.();
    this.figures.clear();
    this.adornments.clear();
    this.drawnReplica = undefined;
  }

  private updateFigures(moment: Moment): void {
    const { entities } = moment.replica;
    for (const [entity, figure] of this.figures) {
      if (entities.get(entity.id) === entity) continue;
      if (entity.gone && !moment.catchingUp && this.camera.sees(entity.drawn, -EDGE_UNITS)) figure?.vanish?.(moment);
      figure?.destroy?.();
      this.figures.delete(entity);
    }
    for (const entity of entities.values()) {
      if (!this.figures.has(entity)) this.figures.set(entity, this.art.createFigure?.(entity, this.layers, moment));
      const figure = this.figures.get(entity);
      figure?.update(moment);
      if (figure && figure.attire !== false) this.adornments.adorn(entity, moment, figure.attire);
    }
  }

  private begin(nowMs: number): number {
    const { camera } = this;
    const size = {
      width: Math.max(innerWidth, 1),
      height: Math.max(innerHeight, 1),
      density: quality.density,
    };
    if (size.width !== camera.width || size.height !== camera.height || size.density !== camera.density) {
      Object.assign(camera, size);
      this.painter.resize(size.width, size.height, size.density);
    }
    const elapsedMs = nowMs - this.drawnAtMs;
    this.drawnAtMs = nowMs;
    return elapsedMs;
  }

  private finish(elapsedMs: number): void {
    const { camera } = this;
    for (const layer of Object.values(this.quads)) layer.finish();
    this.particles.update(elapsedMs);
    this.adornments.finish(this.drawnAtMs);
    this.scenery.update(camera, this.drawnReplica?.arena, elapsedMs);
    this.world.scale.set(camera.scale);
    this.world.position.set(camera.width / 2 - camera.x * camera.scale, camera.height / 2 - camera.y * camera.scale);
    this.painter.paint();
  }
}
