import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { concat } from "../src/client/bytes";
import { decodeFrame } from "../src/client/frame";
import { confined } from "../src/client/motion";
import { radiansToAim, radiansToHeading } from "../src/client/units";
import { World } from "../src/client/world";
import { ClientMessageSchema, ServerMessageSchema } from "../src/gen/throng/v1/play_pb";
import { type Arena, now } from "./arena";
import { BadLink, seeded } from "./bad-link";
import { Fighters } from "./fighters";
import { distance, type Picture } from "./judge";

const [PACKET, MESSAGE] = [0, 1];
const TURN_EVERY_MS = 100;
const STRIKE_SPACING_MS = 1000;
/** From centre to centre, less the 12 units that a strike must be inside by. */
const SURE_REACH = 70 - 12;
const PILE_RADIUS = 450;
/** Of pictures with hundreds in them, one in this many is kept. */
const PILE_SAMPLING = 4;

/** The browser's own client code, as a busy player over a bad link. It strikes whoever comes well within reach. */
export class Probe {
  readonly link;
  pictures: Picture[] = [];
  /** How far the avatar moved in each picture, beyond what its speed allows. */
  jumps: number[] = [];
  readonly strikes: { atMs: number; by: number; target: number }[] = [];
  readonly world = new World((packet) => this.send(PACKET, packet));
  player: number | undefined;
  /** Whether the room has thinned its frames since this was last cleared. */
  thinned = false;

  private readonly random;
  private drawings = 0;
  private heading = 0;
  private turnAtMs = 0;

  constructor(
    private readonly arena: Arena,
    private readonly number: number,
    private readonly pileUp: boolean,
  ) {
    this.link = new BadLink(number);
    this.random = seeded(1000 + number);
  }

  async join(): Promise<void> {
    this.arena.listeners.set(String(this.number), (bytes) => this.receive(bytes));
    this.arena.tell(`${this.number} join ${await this.link.listen()}`);
  }

  draw(): void {
    const [atMs, { world }] = [now(), this];
    const { avatar, entities, own } = world.replica;
    if (this.player === undefined) return;
    if (atMs >= this.turnAtMs) this.turn(atMs);
    world.inputs.hold({ heading: radiansToHeading(this.heading), moving: true, buttons: 0, aim: 0 }, atMs);
    world.pose(atMs);
    if (!avatar || (this.pileUp && this.drawings++ % PILE_SAMPLING !== 0)) return;

    const fighters = [...entities.values()].filter(({ label }) => label);
    const drawn = new Fighters(fighters.map(({ id, drawn: { x, y } }) => [id, x, y]));
    const last = this.pictures.at(-1);
    const was = last?.drawn.byId().get(avatar.id);
    if (last && was)
      this.jumps.push(Math.max(distance(was, avatar.drawn) - (own.speed * (atMs - last.atMs)) / 1000, 0));
    this.pictures.push({ atMs, own: avatar.id, drawn });

    const target = fighters.find((other) => other !== avatar && distance(other.drawn, avatar.drawn) <= SURE_REACH);
    if (!target || atMs - (this.strikes.at(-1)?.atMs ?? 0) < STRIKE_SPACING_MS) return;
    const aim = radiansToAim(Math.atan2(target.drawn.y - avatar.drawn.y, target.drawn.x - avatar.drawn.x));
    if (world.inputs.act(0, aim, atMs)) this.strikes.push({ atMs, by: avatar.id, target: target.id });
  }

  private turn(atMs: number): void {
    const { avatar, arena } = this.world.replica;
    const at = avatar?.drawn ?? { x: 0, y: 0 };
    const strays = this.pileUp ? Math.hypot(at.x, at.y) > PILE_RADIUS : distance(confined(at, 100, arena), at) > 0;
    this.heading = (strays ? Math.atan2(-at.y, -at.x) : this.heading) + ((this.random() - 0.5) * Math.PI) / 2;
    this.turnAtMs = Math.max(this.turnAtMs + TURN_EVERY_MS, atMs);
  }

  private send(tag: number, bytes: Uint8Array): void {
    this.arena.tell(`${this.number} send ${Buffer.from(concat([tag], bytes)).toString("hex")}`);
  }

  private receive(bytes: Uint8Array): void {
    if (bytes[0] === PACKET) {
      if (this.player !== undefined) this.world.receive(decodeFrame(bytes.subarray(1)), now());
      this.thinned ||= this.world.replica.own.thinned;
      return;
    }
    const { kind } = fromBinary(ServerMessageSchema, bytes.subarray(1));
    if (kind.case === "welcome") {
      this.player = kind.value.player;
      this.world.welcome(kind.value, now());
    } else if (kind.case === "life" && kind.value.outcome) {
      this.send(
        MESSAGE,
        toBinary(ClientMessageSchema, create(ClientMessageSchema, { kind: { case: "respawn", value: {} } })),
      );
    }
  }
}
