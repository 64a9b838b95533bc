import type { Point } from "../src/client/motion";

export interface Fighter extends Point {
  health: number;
}

export type FighterRow = [id: number, x: number, y: number, health?: number];
const WIDTH = 4;

/**
 * The fighters at one moment, in one array. Millions of objects would make the collector pause this thread,
 * which also carries the links, and so add outages to them.
 */
export class Fighters {
  private readonly numbers: Float32Array;

  constructor(rows: readonly FighterRow[]) {
    this.numbers = new Float32Array(rows.length * WIDTH);
    rows.forEach((row, at) => this.numbers.set(row as number[], at * WIDTH));
  }

  get size(): number {
    return this.numbers.length / WIDTH;
  }

  byId(): Map<number, Fighter> {
    const fighters = new Map<number, Fighter>();
    for (let at = 0; at < this.numbers.length; at += WIDTH) {
      const [id = 0, x = 0, y = 0, health = 0] = this.numbers.subarray(at, at + WIDTH);
      fighters.set(id, { x, y, health });
    }
    return fighters;
  }
}
