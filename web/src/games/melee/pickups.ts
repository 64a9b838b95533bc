import type { Figure, Moment } from "../../app/render/game-art";
import { Joint } from "../../app/render/joint";
import { Arrival } from "../../app/render/pops";
import type { Quads } from "../../app/render/quads";
import type { Entity } from "../../client/entity";
import { COIN, COIN_RADIUS, HALO, LOOSE_SHIELD } from "./art/pickups";
import { COIN_TAKEN, PICKUP_TAKEN } from "./bursts";
import { drawHorse } from "./horse-rig";

const FLIP_EVERY_MS = 3200;
const FLIP_MS = 450;
const HALO_RADIAN_MS = 2500;

const place = new Joint();

/** Something that lies on the ground, and pops into being. */
abstract class LooseFigure implements Figure {
  readonly attire = false;
  /** The entity's radius in the units of its art. */
  protected abstract readonly artRadius: number;
  private readonly arrival: Arrival;

  constructor(
    protected readonly entity: Entity,
    moment: Moment,
  ) {
    this.arrival = new Arrival(moment);
  }

  update({ camera, quads, nowMs }: Moment): void {
    const { drawn, id } = this.entity;
    if (!camera.sees(drawn, drawn.radius * 3)) return;
    const scale = drawn.radius / this.artRadius;
    place.at(drawn.x, drawn.y, 0, scale * this.arrival.scale(nowMs));
    // Offset by id, so that neighbours do not move in step.
    this.draw(quads.floor, scale * camera.pixelsPerUnit, nowMs + id * 377);
  }

  vanish({ particles }: Moment): void {
    for (const burst of PICKUP_TAKEN) particles.emit(burst, this.entity.drawn);
  }

  protected abstract draw(layer: Quads, detail: number, timeMs: number): void;
}

export class CoinFigure extends LooseFigure {
  protected readonly artRadius = COIN_RADIUS * 0.9;

  override vanish({ particles }: Moment): void {
    particles.emit(COIN_TAKEN, this.entity.drawn, Math.sqrt(this.entity.drawn.radius / 8));
  }

  protected draw(layer: Quads, detail: number, timeMs: number): void {
    const flip = Math.min((timeMs % FLIP_EVERY_MS) / FLIP_MS, 1);
    layer.draw(COIN, detail).on(place, 0, 0, 0, Math.max(Math.abs(Math.cos(flip * Math.PI)), 0.15), 1);
  }
}

export class ShieldFigure extends LooseFigure {
  protected readonly artRadius = 32;

  protected draw(layer: Quads, detail: number, timeMs: number): void {
    layer.draw(HALO, detail).on(place, 0, 0, timeMs / HALO_RADIAN_MS, 1.15);
    layer.draw(LOOSE_SHIELD, detail).on(place, 0, Math.sin(timeMs / 320) * 4);
  }
}

export class HorseFigure extends LooseFigure {
  protected readonly artRadius = 56;

  protected draw(layer: Quads, detail: number, timeMs: number): void {
    layer.draw(HALO, detail).on(place, 0, 0, timeMs / HALO_RADIAN_MS, 2.5);
    drawHorse(layer, place.on(place, 0, 0, this.entity.id), detail, { stride: 0, effort: 0 }, timeMs);
  }
}
