import type { CanvasSource, Texture } from "pixi.js";
import { ease } from "../../client/easing";
import type { Entity } from "../../client/entity";
import { WHITE } from "./colours";
import { drawing } from "./drawing";
import type { Moment } from "./game-art";
import { Joint } from "./joint";
import { nameTexture, releaseName, TEXT_HEIGHT } from "./name-texture";
import { STRIP } from "./quads";

const BAR_WIDTH = 40;
const BAR_HEIGHT = 4;
const DRAIN_MS = 350;

const TROUGH = drawing(-24, -6, 48, 12, (pen) => pen.line("M-19 0H19", "#1a1416cc", 8));
const CROWN = drawing(-14, -22, 28, 24, (pen) => {
  pen.shape("M-9-2L-12-16L-5-10L0-19L5-10L12-16L9-2Z", pen.fade(0, -19, 0, 0, "#fff0a0", "#f5a716"), 2);
});

const plate = new Joint();

/** A name, with a health bar below it and the leader's crown above. It keeps its size as the view zooms. */
export class NamePlate {
  private text: Texture<CanvasSource> | undefined;
  /** The health of a moment ago. */
  private drainShare = 0;

  constructor(
    private readonly entity: Entity,
    private readonly named = true,
  ) {}

  /** `health` is from 0 to 1, or undefined for no bar. `lift` is the height above the entity's centre, in world units. */
  draw(health: number | undefined, lift: number, moment: Moment): void {
    const { entity } = this;
    const { drawn, label } = entity;
    const { camera, replica, crowd, quads } = moment;
    plate.at(drawn.x, drawn.y - lift, 0, Math.min(0.85 + drawn.radius * camera.scale * 0.008, 1) / camera.scale);
    const leads = this.named && label !== undefined && label.player === replica.standings?.players[0];
    const inFull = leads || (replica.party > 0 && label?.party === replica.party) || !crowd.engulfs(entity);
    if (health !== undefined) this.drawHealth(health, inFull, moment);
    if (leads) quads.labels.draw(CROWN, 2 * camera.density).on(plate, 0, -TEXT_HEIGHT);
    if (!this.named || !inFull) return;
    // Plates land between pixels, where text without spare detail would blur.
    this.text ??= nameTexture(label, replica, Math.max(Math.ceil(camera.density), 2));
    quads.labels.put(this.text).on(plate, 0, -3 - TEXT_HEIGHT / 2);
  }

  destroy(): void {
    if (this.text) releaseName(this.text);
  }

  private drawHealth(health: number, inFull: boolean, { camera, quads: { labels }, elapsedMs }: Moment): void {
    const bar = (share: number, tint: number) =>
      labels.put(STRIP, tint).on(plate, -BAR_WIDTH / 2, 0, 0, BAR_WIDTH * share, BAR_HEIGHT);
    this.drainShare = Math.max(ease(this.drainShare, health, elapsedMs, DRAIN_MS), health);
    if (inFull) labels.draw(TROUGH, 2 * camera.density).on(plate);
    if (inFull && this.drainShare > health + 0.01) bar(this.drainShare, WHITE);
    bar(health, health > 0.6 ? 0x7be35a : health > 0.3 ? 0xffc933 : 0xff5b4a);
  }
}
