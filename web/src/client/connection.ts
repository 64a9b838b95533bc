import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Endpoint } from "../gen/throng/v1/matchmaker_pb";
import {
  ClientMessageSchema,
  type HelloSchema,
  type ServerMessage,
  ServerMessageSchema,
} from "../gen/throng/v1/play_pb";
import { decodeFrame, type Frame } from "./frame";
import type { Dial } from "./link/dial";
import { BROKEN, type Closure, type Link, type Transport } from "./link/link";

const GOODBYE_TIMEOUT_MS = 1000;
/** Frames beyond these count as lost, and the server repairs them. */
const MAX_EARLY_FRAMES = 32;

export type Outgoing = NonNullable<MessageInitShape<typeof ClientMessageSchema>["kind"]>;

export interface ConnectionListener {
  /** Called as the `Hello` is sent. */
  hello(): MessageInitShape<typeof HelloSchema>;
  message(connection: Connection, message: ServerMessage["kind"]): void;
  frame(frame: Frame): void;
  closed(connection: Connection, closure: Closure): void;
}

/** One connection to a shard, from dialling to its end. No frame is delivered before the `Welcome`. */
export class Connection {
  helloSent = false;

  private link: Link | undefined;
  /** Frames that overtook the `Welcome`; undefined once that has come. */
  private earlyFrames: Frame[] | undefined = [];
  private readonly lifetime = new AbortController();
  private readonly deadline;

  constructor(
    readonly endpoint: Endpoint,
    dial: Dial,
    welcomeTimeoutMs: number,
    private readonly listener: ConnectionListener,
  ) {
    this.deadline = setTimeout(() => this.fail(BROKEN), welcomeTimeoutMs);
    dial(endpoint, this.lifetime.signal).then(
      (link) => this.greet(link),
      () => this.fail(BROKEN),
    );
  }

  get transport(): Transport | undefined {
    return this.link?.transport;
  }

  send(kind: Outgoing): void {
    this.link?.sendMessage(toBinary(ClientMessageSchema, create(ClientMessageSchema, { kind })));
  }

  sendPacket(packet: Uint8Array): void {
    this.link?.sendPacket(packet);
  }

  /** The listener hears nothing more. */
  close(): void {
    clearTimeout(this.deadline);
    if (this.link) this.link.listener = undefined;
    this.lifetime.abort();
  }

  /** Frees the seat. Closing at once could lose the message, so the server gets to close first. */
  async leave(): Promise<void> {
    await new Promise((resolve) => {
      setTimeout(resolve, GOODBYE_TIMEOUT_MS);
      if (this.link) this.link.listener = { message() {}, packet() {}, closed: resolve };
      this.send({ case: "leave", value: {} });
    });
    this.close();
  }

  private greet(link: Link): void {
    if (this.lifetime.signal.aborted) return;
    this.link = link;
    link.listener = {
      message: (bytes) => this.receiveMessage(bytes),
      packet: (bytes) => this.receivePacket(bytes),
      closed: (closure) => this.fail(closure),
    };
    this.helloSent = true;
    this.send({ case: "hello", value: this.listener.hello() });
  }

  private receiveMessage(bytes: Uint8Array): void {
    const message = unlessMalformed(() => fromBinary(ServerMessageSchema, bytes));
    if (!message) {
      this.fail(BROKEN);
      return;
    }
    this.listener.message(this, message.kind);
    if (message.kind.case !== "welcome") return;
    clearTimeout(this.deadline);
    const early = this.earlyFrames ?? [];
    this.earlyFrames = undefined;
    for (const frame of early) this.listener.frame(frame);
  }

  private receivePacket(bytes: Uint8Array): void {
    const frame = unlessMalformed(() => decodeFrame(bytes));
    if (!frame) return;
    if (!this.earlyFrames) this.listener.frame(frame);
    else if (this.earlyFrames.length < MAX_EARLY_FRAMES) this.earlyFrames.push(frame);
  }

  private fail(closure: Closure): void {
    if (this.lifetime.signal.aborted) return;
    this.close();
    this.listener.closed(this, closure);
  }
}

function unlessMalformed<Decoded>(decode: () => Decoded): Decoded | undefined {
  try {
    return decode();
  } catch (error) {
    console.warn("The server sent something malformed", error);
    return undefined;
  }
}
