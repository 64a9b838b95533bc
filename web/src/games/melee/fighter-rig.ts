import { multiply, WHITE } from "../../app/render/colours";
import type { Drawing } from "../../app/render/drawing";
import { Joint } from "../../app/render/joint";
import type { Quads } from "../../app/render/quads";
import type { Look, Stance } from "./art/look";
import { BODY_RADIUS } from "./art/materials";
import { BOOT, BUBBLE, CAPE, FREE_HAND } from "./art/outfit";
import { drawHorse, type Gait } from "./horse-rig";
import type { Rules } from "./rules";

const STRIKE_MS = 130;
const RECOVERY_MS = 240;
const TRAIL_MS = 260;
const HURT_TINT = 0xff9c8c;

export interface Bearing extends Gait {
  angle: number;
  sinceStrikeMs: number;
  hurt: boolean;
  shielded: boolean;
  mounted: boolean;
  protected: boolean;
  /** Far off in a crowd, it goes without what does not bear on a fight with it. */
  engulfed: boolean;
}

const [facing, torso, cape] = [new Joint(), new Joint(), new Joint()];

/** A fighter's jointed parts, in the units of its art. */
export class FighterRig {
  /** A skin, which lies over the cape. */
  coat: Drawing | undefined;

  constructor(
    private readonly look: Look,
    private readonly rules: Rules,
    private readonly trail: Drawing,
    private readonly capeTint: number,
  ) {}

  /** From the bottom up, with `detail` pixels in a unit. */
  draw(layer: Quads, place: Joint, detail: number, bearing: Bearing, nowMs: number): void {
    const { look } = this;
    const { stride, effort, sinceStrikeMs, engulfed } = bearing;
    const step = engulfed ? 0 : Math.sin(stride) * effort;
    facing.on(place, 0, 0, bearing.angle);
    if (bearing.mounted) {
      drawHorse(layer, facing, detail, bearing, nowMs);
    } else if (!engulfed) {
      layer.draw(BOOT, detail).on(facing, 10 + step * 26, -20);
      layer.draw(BOOT, detail).on(facing, 10 - step * 26, 20);
    }
    if (sinceStrikeMs < TRAIL_MS && !engulfed) {
      const lag = look.sweep * this.rules.halfArc * 0.6 * (1 - struck(sinceStrikeMs));
      const alpha = 2 * (1 - sinceStrikeMs / TRAIL_MS);
      layer.draw(this.trail, detail, look.trailTint, alpha).on(facing, 0, 0, lag, 1, look.sweep);
    }

    const { arm, extension, wrist } = this.stance(sinceStrikeMs);
    const swayed = arm + step * 0.08;
    const hand = layer.draw(look.weapon, detail);
    hand.on(facing, Math.cos(swayed) * extension, Math.sin(swayed) * extension, swayed + wrist);
    torso.on(facing, 0, 0, (swayed - look.rest.arm) * 0.4);
    this.drawTorso(layer, detail, bearing);
    if (bearing.protected) layer.draw(BUBBLE, detail).on(place, 0, 0, 0, 1 + Math.sin(nowMs / 130) * 0.03);
  }

  private drawTorso(layer: Quads, detail: number, { stride, effort, hurt, shielded, engulfed }: Bearing): void {
    const { look, coat } = this;
    const tint = hurt ? HURT_TINT : WHITE;
    cape.on(torso, -4, 0, Math.cos(stride) * 0.09 * effort, 0.8 + 0.25 * effort, 1);
    layer.draw(CAPE, detail, multiply(tint, this.capeTint)).on(cape);
    if (coat) layer.draw(coat, detail, tint).on(cape);
    if (!shielded && !engulfed) layer.draw(look.freeHand, detail, tint).on(torso, FREE_HAND.x, FREE_HAND.y);
    layer.draw(look.body, detail, tint).on(torso);
    if (shielded) layer.draw(look.shield, detail, tint).on(torso, FREE_HAND.x, FREE_HAND.y);
  }

  private stance(sinceStrikeMs: number): Stance {
    const { look, rules } = this;
    if (sinceStrikeMs >= STRIKE_MS + RECOVERY_MS) return look.rest;
    const fullExtension = Math.max(rules.reach * BODY_RADIUS - look.weaponLength, BODY_RADIUS);
    const striking = look.swing(struck(sinceStrikeMs), rules.halfArc, fullExtension);
    const recovery = Math.max(sinceStrikeMs - STRIKE_MS, 0) / RECOVERY_MS;
    const share = recovery * recovery * (3 - 2 * recovery);
    const blend = (joint: keyof Stance) => striking[joint] + (look.rest[joint] - striking[joint]) * share;
    return { arm: blend("arm"), extension: blend("extension"), wrist: blend("wrist") };
  }
}

/** How far a strike has gone, from 0 to 1: fast at first, since it has already landed. */
function struck(sinceStrikeMs: number): number {
  return 1 - (1 - Math.min(sinceStrikeMs / STRIKE_MS, 1)) ** 2;
}
