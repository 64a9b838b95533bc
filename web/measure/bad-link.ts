import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { now, PORT } from "./arena";

const ONE_WAY_MS = 50;
/** Each way's delay varies over this range, evenly. */
const JITTER_MS = 20;
const LOSS = 0.05;
const MEAN_BURST_MS = 100;

/** From 0 to 1, by Park and Miller's generator. */
export function seeded(seed: number): () => number {
  let state = ((seed + 1) * 1_000_003) % 2_147_483_647;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** One direction of a link: clear spells and bursts of total loss, both of exponential length. */
class Spells {
  private losing = true;
  private untilMs = now();
  private readonly bursts: [fromMs: number, untilMs: number][] = [];

  constructor(private readonly random: () => number) {}

  loses(atMs: number): boolean {
    while (atMs >= this.untilMs) {
      this.losing = !this.losing;
      const fromMs = this.untilMs;
      this.untilMs -= Math.log(this.random()) * MEAN_BURST_MS * (this.losing ? 1 : (1 - LOSS) / LOSS);
      if (this.losing) this.bursts.push([fromMs, this.untilMs]);
    }
    return this.losing;
  }

  burstsMs(fromMs: number, untilMs: number): number {
    const overlaps = this.bursts.map(([from, until]) => Math.min(until, untilMs) - Math.max(from, fromMs));
    return Math.round(overlaps.reduce((sum, ms) => sum + Math.max(ms, 0), 0));
  }
}

/** A UDP relay to the arena, beneath QUIC, that delays, reorders and loses packets both ways. */
export class BadLink {
  blackout = false;
  readonly counts = { packets: 0, lost: 0 };
  private readonly front = createSocket("udp4");
  private back = this.newAddress();
  private client: RemoteInfo | undefined;
  private open = true;
  private readonly up: Spells;
  private readonly down: Spells;
  private readonly jitter: () => number;

  constructor(seed: number) {
    [this.up, this.down, this.jitter] = [
      new Spells(seeded(3 * seed)),
      new Spells(seeded(3 * seed + 1)),
      seeded(3 * seed + 2),
    ];
    this.front.on("message", (packet, client) => {
      this.client = client;
      this.carry(this.up, () => this.back.send(packet, PORT, "127.0.0.1"));
    });
    onTestFinished(() => {
      this.open = false;
      for (const socket of [this.front, this.back]) socket.close();
    });
  }

  async listen(): Promise<number> {
    await once(this.front.bind(0, "127.0.0.1"), "listening");
    return this.front.address().port;
  }

  /** How much of a span each direction spent in bursts of loss. */
  burstsMs(fromMs: number, untilMs: number): { lossUpMs: number; lossDownMs: number } {
    return { lossUpMs: this.up.burstsMs(fromMs, untilMs), lossDownMs: this.down.burstsMs(fromMs, untilMs) };
  }

  /** As when a phone changes networks: the server hears from a new port, and the old one is dead. */
  changeAddress(): void {
    const old = this.back;
    this.back = this.newAddress();
    old.close();
  }

  private newAddress(): Socket {
    return createSocket("udp4", (packet) =>
      this.carry(this.down, () => this.front.send(packet, this.client?.port, "127.0.0.1")),
    );
  }

  private carry(spells: Spells, deliver: () => void): void {
    const lost = spells.loses(now()) || this.blackout;
    this.counts.packets += 1;
    this.counts.lost += Number(lost);
    if (lost) return;
    setTimeout(
      () => {
        if (this.open) deliver();
      },
      ONE_WAY_MS + (this.jitter() - 0.5) * JITTER_MS,
    );
  }
}
