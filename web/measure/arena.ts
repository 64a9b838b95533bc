import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import type { Point } from "../src/client/motion";
import { type FighterRow, Fighters } from "./fighters";

export const PORT = 8080;
export const now = () => performance.timeOrigin + performance.now();

export interface Tick {
  atMs: number;
  fighters: Fighters;
  /** The players whose strikes it applied. */
  strikes: number[];
}

/** The reference crowd on a real server, which tells the truth of each tick: benches/watched_arena.rs. */
export class Arena {
  readonly ticks: Tick[] = [];
  readonly listeners = new Map<string, (bytes: Uint8Array) => void>();
  private readonly child;

  private constructor(players: number, profile: string, flags: string[]) {
    const program = process.env.WATCHED_ARENA;
    if (!program) throw new Error("Run this through scripts/bad-link");
    const args = [String(players), profile, String(PORT), "--listen", `0.0.0.0:${PORT}`, ...flags];
    this.child = spawn(program, args);
    const exited = once(this.child, "exit");
    const lines = createInterface(this.child.stdout).on("line", (line) => this.read(line));
    onTestFinished(async () => {
      // Its last line may be cut short. The next arena wants the same port.
      lines.removeAllListeners("line");
      this.child.stdin.end();
      await exited;
    });
  }

  static async start(players: number, profile: string, flags: string[] = []): Promise<Arena> {
    const arena = new Arena(players, profile, flags);
    await new Promise<void>((resolve, reject) => {
      arena.child.on("exit", () => reject(new Error("The arena stopped")));
      createInterface(arena.child.stderr).on("line", (line) => {
        if (line.includes("measuring")) resolve();
        else if (line.includes("Error")) console.error(line);
      });
    });
    return arena;
  }

  tell(line: string): void {
    if (this.child.stdin.writable) this.child.stdin.write(`${line}\n`);
  }

  /** The first tick after a moment. */
  indexAfter(atMs: number): number {
    let [low, high] = [0, this.ticks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.ticks[middle]?.atMs ?? Infinity) > atMs) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Where the server has each fighter at a moment, which lies between two ticks. */
  truthAt(atMs: number): Map<number, Point> {
    const index = this.indexAfter(atMs);
    const [before, after, places] = [this.ticks[index - 1], this.ticks[index], new Map<number, Point>()];
    if (!before || !after) return places;
    const share = (atMs - before.atMs) / (after.atMs - before.atMs);
    const later = after.fighters.byId();
    for (const [id, from] of before.fighters.byId()) {
      const to = later.get(id);
      if (to) places.set(id, { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
    }
    return places;
  }

  private read(line: string): void {
    const [from = "", rest = ""] = line.split(" ");
    if (from !== "truth") {
      this.listeners.get(from)?.(Uint8Array.from(Buffer.from(rest, "hex")));
      return;
    }
    const tick = JSON.parse(rest) as Omit<Tick, "fighters"> & { fighters: FighterRow[] };
    this.ticks.push({ ...tick, fighters: new Fighters(tick.fighters) });
  }
}
