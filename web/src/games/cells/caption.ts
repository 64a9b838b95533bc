import { type CanvasSource, Container, Sprite, type Texture } from "pixi.js";
import { centred } from "../../app/render/drawing";
import type { Moment } from "../../app/render/game-art";
import { nameTexture, releaseName } from "../../app/render/name-texture";
import { Piece } from "../../app/render/piece";
import type { Entity } from "../../client/entity";
import { clamp } from "../../client/units";

const DIGIT_WIDTH = 6.8;
/** A cell that is smaller on the screen than this has no room for words. */
const LEAST_RADIUS_PX = 11;
const LEAST_SCALE_PX = 0.9;

const DIGITS = Array.from({ length: 10 }, (_, digit) =>
  centred(8, ({ context }) => {
    Object.assign(context, { font: "700 10px system-ui, sans-serif", textAlign: "center", lineWidth: 2.4 });
    Object.assign(context, { strokeStyle: "#1a1416", fillStyle: "#fff" });
    context.strokeText(String(digit), 0, 3.5);
    context.fillText(String(digit), 0, 3.5);
  }),
);

/** A name and a mass, written on the cell so that whatever hides the cell hides them too. */
export class Caption {
  readonly root = new Container();
  private readonly name = this.root.addChild(new Sprite({ anchor: 0.5, y: -3 }));
  private readonly digits = this.root.addChild(new Container<Piece>({ y: 11 }));
  private written = "";
  private painted: Texture<CanvasSource> | undefined;

  constructor(private readonly entity: Entity) {}

  update(mass: number, { camera, replica }: Moment): void {
    const { drawn, label } = this.entity;
    this.root.visible = drawn.radius * camera.scale > LEAST_RADIUS_PX;
    if (!this.root.visible) return;
    const fitting = (1.7 * drawn.radius) / Math.max(this.name.width, 76);
    const scale = Math.max(fitting, LEAST_SCALE_PX / camera.scale);
    const pixelsPerUnit = scale * camera.pixelsPerUnit;
    this.root.scale.set(scale);

    const detail = clamp(2 ** Math.ceil(Math.log2(pixelsPerUnit)), 2, 8);
    if (detail > (this.painted?.source.resolution ?? 0)) {
      this.freeName();
      this.name.texture = this.painted = nameTexture(label, replica, detail);
    }
    this.write(String(mass));
    for (const digit of this.digits.children) digit.sharpen(detail);
  }

  destroy(): void {
    this.freeName();
    this.root.destroy({ children: true });
  }

  private write(mass: string): void {
    if (mass === this.written) return;
    this.written = mass;
    for (const digit of this.digits.removeChildren()) digit.destroy();
    for (let index = 0; index < mass.length; index++) {
      const art = DIGITS[Number(mass[index])];
      if (art) this.digits.addChild(new Piece(art, (index - (mass.length - 1) / 2) * DIGIT_WIDTH));
    }
  }

  private freeName(): void {
    if (this.painted) releaseName(this.painted);
  }
}
