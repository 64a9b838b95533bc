import { decodeFrame } from "../src/client/frame";
import type { Controls } from "../src/client/input-packet";
import { World } from "../src/client/world";
import type { Welcome } from "../src/gen/throng/v1/play_pb";
import { Fighters } from "./fighters";
import type { Picture } from "./judge";

/** Of pictures with hundreds in them, one in this many is kept. */
const SAMPLING = 8;

export type Happening = { atMs: number } & ({ welcome: Welcome } | { frame: Uint8Array } | { controls: Controls });

export function pictureOf({ replica, posedAtMs }: World): Picture | undefined {
  const fighters = [...replica.entities.values()].filter(({ label }) => label);
  const drawn = new Fighters(fighters.map(({ id, drawn: { x, y } }) => [id, x, y]));
  return replica.avatar && { atMs: posedAtMs, own: replica.avatar.id, drawn };
}

/** What a client would have drawn each time that it read its controls. Drawing it live would hold up the links. */
export function drawTape(tape: readonly Happening[], fromMs: number): Picture[] {
  const [world, pictures] = [new World(() => undefined), [] as (Picture | undefined)[]];
  let drawings = 0;
  for (const happening of tape) {
    const { atMs } = happening;
    if ("welcome" in happening) world.welcome(happening.welcome, atMs);
    else if ("frame" in happening) world.receive(decodeFrame(happening.frame), atMs);
    else {
      world.inputs.hold(happening.controls, atMs);
      if (atMs >= fromMs - 1000) world.pose(atMs);
      if (atMs >= fromMs && drawings++ % SAMPLING === 0) pictures.push(pictureOf(world));
    }
  }
  return pictures.filter((picture) => picture !== undefined);
}
