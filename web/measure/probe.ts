import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { concat } from "../src/client/bytes";
import { decodeFrame } from "../src/client/frame";
import { confined, type Point } from "../src/client/motion";
import { radiansToAim, radiansToHeading } from "../src/client/units";
import { World } from "../src/client/world";
import { ClientMessageSchema, ServerMessageSchema } from "../src/gen/throng/v1/play_pb";
import { type Arena, now } from "./arena";
import { BadLink, seeded } from "./bad-link";
import { distance, type Picture } from "./judge";
import { type Happening, pictureOf } from "./tape";

const [PACKET, MESSAGE] = [0, 1];
const TURN_EVERY_MS = 100;
const STRIKE_SPACING_MS = 1000;
/** From centre to centre, less the 12 units that a strike must be inside by. */
const SURE_REACH = 70 - 12;
const PILE_RADIUS = 450;

/** The browser's own client code, as a player who keeps turning, over a bad link. */
export abstract class Probe {
  readonly link;
  readonly world = new World((packet) => this.send(PACKET, packet));
  player: number | undefined;
  /** How many of its frames the room has thinned. */
  thinned = 0;

  private readonly random;
  private heading = 0;
  private turnAtMs = 0;

  constructor(
    private readonly arena: Arena,
    private readonly number: number,
  ) {
    this.link = new BadLink(number);
    this.random = seeded(1000 + number);
  }

  async join(): Promise<void> {
    this.arena.listeners.set(String(this.number), (bytes) => this.receive(bytes));
    this.arena.tell(`${this.number} join ${await this.link.listen()}`);
  }

  /** What it does for each picture of its screen. */
  play(): void {
    const atMs = now();
    if (this.player === undefined) return;
    if (atMs >= this.turnAtMs) this.turn(atMs);
    const controls = { heading: radiansToHeading(this.heading), moving: true, buttons: 0, aim: 0 };
    this.world.inputs.hold(controls, atMs);
    this.note({ atMs, controls });
  }

  /** Forgets its figures so far. */
  startMeasuring(): void {
    this.thinned = 0;
  }

  protected abstract note(happening: Happening): void;

  /** Its place, if it should turn back to the middle from there. */
  protected abstract strayedTo(): Point | undefined;

  private turn(atMs: number): void {
    const at = this.strayedTo();
    this.heading = (at ? Math.atan2(-at.y, -at.x) : this.heading) + ((this.random() - 0.5) * Math.PI) / 2;
    this.turnAtMs = Math.max(this.turnAtMs + TURN_EVERY_MS, atMs);
  }

  private send(tag: number, bytes: Uint8Array): void {
    this.arena.tell(`${this.number} send ${Buffer.from(concat([tag], bytes)).toString("hex")}`);
  }

  private receive(bytes: Uint8Array): void {
    const atMs = now();
    if (bytes[0] === PACKET) {
      if (this.player === undefined) return;
      const frame = bytes.subarray(1);
      this.world.receive(decodeFrame(frame), atMs);
      this.note({ atMs, frame });
      this.thinned += Number(this.world.replica.own.thinned);
      return;
    }
    const { kind } = fromBinary(ServerMessageSchema, bytes.subarray(1));
    if (kind.case === "welcome") {
      this.player = kind.value.player;
      this.world.welcome(kind.value, atMs);
      this.note({ atMs, welcome: kind.value });
    } else if (kind.case === "life" && kind.value.outcome) {
      this.send(
        MESSAGE,
        toBinary(ClientMessageSchema, create(ClientMessageSchema, { kind: { case: "respawn", value: {} } })),
      );
    }
  }
}

/** It draws live, and strikes whoever comes well within reach. */
export class Striker extends Probe {
  pictures: Picture[] = [];
  /** How far the avatar moved in each picture, beyond what its speed allows. */
  jumps: number[] = [];
  readonly strikes: { atMs: number; by: number; target: number }[] = [];

  override startMeasuring(): void {
    super.startMeasuring();
    [this.pictures, this.jumps] = [[], []];
  }

  protected note(happening: Happening): void {
    if ("controls" in happening) this.draw(happening.atMs);
  }

  protected strayedTo(): Point | undefined {
    const { avatar, arena } = this.world.replica;
    return avatar && distance(confined(avatar.drawn, 100, arena), avatar.drawn) > 0 ? avatar.drawn : undefined;
  }

  private draw(atMs: number): void {
    const { world } = this;
    const { avatar, entities, own } = world.replica;
    world.pose(atMs);
    const picture = pictureOf(world);
    if (!avatar || !picture) return;

    const last = this.pictures.at(-1);
    const was = last?.drawn.byId().get(avatar.id);
    if (last && was)
      this.jumps.push(Math.max(distance(was, avatar.drawn) - (own.speed * (atMs - last.atMs)) / 1000, 0));
    this.pictures.push(picture);

    const target = [...entities.values()].find(
      (other) => other.label && other !== avatar && distance(other.drawn, avatar.drawn) <= SURE_REACH,
    );
    if (!target || atMs - (this.strikes.at(-1)?.atMs ?? 0) < STRIKE_SPACING_MS) return;
    const aim = radiansToAim(Math.atan2(target.drawn.y - avatar.drawn.y, target.drawn.x - avatar.drawn.x));
    if (world.inputs.act(0, aim, atMs)) this.strikes.push({ atMs, by: avatar.id, target: target.id });
  }
}

/** It only steers, into the pile, and keeps a tape to be drawn afterwards. */
export class PileDiver extends Probe {
  readonly tape: Happening[] = [];

  protected note(happening: Happening): void {
    this.tape.push(happening);
  }

  protected strayedTo(): Point | undefined {
    const at = this.world.replica.avatar?.track;
    return at && Math.hypot(at.x, at.y) > PILE_RADIUS ? at : undefined;
  }
}
