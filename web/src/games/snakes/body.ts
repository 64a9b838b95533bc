import { Container } from "pixi.js";
import { BLACK, mix, WHITE } from "../../app/render/colours";
import type { Drawing } from "../../app/render/drawing";
import type { Moment } from "../../app/render/game-art";
import { Quads } from "../../app/render/quads";
import { textureOf } from "../../app/render/textures";
import type { Point } from "../../client/motion";
import { AURA, BEAD, BEAD_RADIUS, BEAD_SPACING, type Look, MARK_EVERY, SHEER_BEAD } from "./looks";

/** The tail narrows over this many beads. */
const TAPER_BEADS = 9;
const AURA_EVERY = 3;

export interface Bead extends Point {
  /** Toward the head, in radians. */
  angle: number;
}

/** Places beads along a path at even distances from its start, so that a pattern does not crawl. */
export function beadsAlong(path: readonly Point[], radius: number): Bead[] {
  const spacing = Math.max(radius, 1) * BEAD_SPACING;
  const beads: Bead[] = [];
  let due = 0;
  path.forEach((to, index) => {
    const from = path[index - 1] ?? to;
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    for (; due < length; due += spacing) {
      const share = due / length;
      beads.push({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, angle: 0 });
    }
    due -= length;
  });
  // Looking two beads each way hides the corners of the path.
  beads.forEach((bead, index) => {
    const [ahead, behind] = [beads[index - 2] ?? bead, beads[index + 2] ?? bead];
    bead.angle = Math.atan2(ahead.y - behind.y, ahead.x - behind.x);
  });
  return beads;
}

/** The beads of the part of a body that is on the screen. */
export class Body {
  readonly root = new Container();
  private readonly auras = new Quads();
  private readonly beads = new Quads();
  private readonly marks = new Quads();

  constructor(
    public look: Look,
    private readonly colour: number,
  ) {
    this.root.addChild(this.auras, this.beads, this.marks);
  }

  /** `boost` is from 0 to 1. It turns the body's shadow into a glow, and sends pulses down it. */
  lay(beads: readonly Bead[], radius: number, boost: number, { camera, nowMs }: Moment): void {
    const { look, colour } = this;
    const sharp = (art: Drawing) => textureOf(art, (radius / BEAD_RADIUS) * camera.pixelsPerUnit);
    const [aura, skin, mark] = [sharp(AURA), sharp(look.sheer ? SHEER_BEAD : BEAD), look.mark && sharp(look.mark)];
    const glow = look.sheer ? Math.max(boost, 0.4) : boost;

    for (let index = beads.length - 1; index >= 0; index--) {
      const bead = beads[index];
      if (!bead || !camera.sees(bead, 2.4 * radius)) continue;
      const scale = (radius / BEAD_RADIUS) * Math.min(0.6 + (0.4 * (beads.length - index)) / TAPER_BEADS, 1);
      const pulse = boost * (0.5 + 0.5 * Math.sin(index / 2.2 - nowMs / 55));
      const { x, y, angle } = bead;
      this.beads.put(skin, mix(look.tint(index, colour), WHITE, 0.45 * pulse)).at(x, y, angle, scale);
      if (mark && index > 0 && index % MARK_EVERY === 0) this.marks.put(mark).at(x, y, angle, scale);
      if (index % AURA_EVERY === 0)
        this.auras.put(aura, mix(BLACK, colour, glow), 0.5 + 0.35 * pulse).at(x, y, angle, scale * (1.8 + 0.6 * boost));
    }
    for (const layer of [this.auras, this.beads, this.marks]) layer.finish();
  }
}
