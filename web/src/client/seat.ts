import { Code, ConnectError } from "@connectrpc/connect";
import type { ChatLine } from "../gen/throng/v1/chat_pb";
import type { Admission, Endpoint } from "../gen/throng/v1/matchmaker_pb";
import { CloseReason, type Life, type ServerMessage, type Welcome } from "../gen/throng/v1/play_pb";
import { explain, isPassing } from "./api";
import { Connection, type Outgoing } from "./connection";
import type { Frame } from "./frame";
import type { Dial } from "./link/dial";
import type { Closure, Transport } from "./link/link";

const PROTOCOL = 1;
const SILENCE_MS = 1000;
/** A newcomer may be one of a rush, whose handshakes all end late. One who has a seat does better to try afresh. */
const WELCOME_TIMEOUT_MS = { ticket: 10_000, resumeToken: 5000 };
const SEEK_EVERY_MS = 500;
const RESUMABLE = new Set([CloseReason.UNSPECIFIED, CloseReason.MOVED, CloseReason.TIMED_OUT]);

export type SeatState = "connecting" | "connected" | "reconnecting" | "ended";

/** How a seat is found and reached. */
export interface Venue {
  /** Called again if the seat is lost. A refusal that is not passing ends the match. */
  join(): Promise<Admission>;
  locate(resumeToken: string): Promise<Endpoint>;
  dial: Dial;
}

export interface SeatListener {
  welcome(welcome: Welcome): void;
  life(life: Life): void;
  frame(frame: Frame): void;
  chat?(line: ChatLine): void;
  notice?(sentence: string): void;
  announcement?(text: string): void;
  game?(json: string): void;
  /** The sentence is empty when a resumed seat had simply lapsed. Not called for `leave`. */
  ended(sentence: string, reason?: CloseReason): void;
}

/** Keeps a player seated through drops, handovers and restarts: "Staying connected" in docs/protocol.md. */
export class Seat {
  state: SeatState = "connecting";

  /** The connection that was last welcomed. */
  private current: Connection | undefined;
  /** A connection that has yet to be. */
  private attempt: Connection | undefined;
  /** Where the room was last said to run. */
  private endpoint: Endpoint | undefined;
  /** Whether a `Hello` of our own may be what replaces `current`. */
  private helloPending = false;
  private asking = false;
  private outfitPass = "";
  private seeking: ReturnType<typeof setInterval> | undefined;
  private silence: ReturnType<typeof setTimeout> | undefined;

  /** Takes the seat of `resumeToken` again, or joins if there is none. */
  constructor(
    private readonly venue: Venue,
    private readonly listener: SeatListener,
    private aspect: number,
    private resumeToken?: string,
  ) {
    this.seek();
  }

  get transport(): Transport | undefined {
    return this.current?.transport;
  }

  /** Tells the shard that the seat is on from any other. */
  get shard(): string | undefined {
    return this.current?.endpoint.websocketPath;
  }

  send(message: Outgoing): void {
    this.current?.send(message);
  }

  sendPacket(packet: Uint8Array): void {
    this.current?.sendPacket(packet);
  }

  setAspect(aspect: number): void {
    if (aspect === this.aspect) return;
    this.aspect = aspect;
    this.amendHello({ case: "viewport", value: { aspect } });
  }

  /** Takes a pass from the progress service. It dresses each life that starts from now on. */
  wear(outfitPass: string): void {
    if (outfitPass === this.outfitPass) return;
    this.outfitPass = outfitPass;
    this.amendHello({ case: "wear", value: outfitPass });
  }

  async leave(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    this.shutDown();
    await current?.leave();
  }

  /** Tells every connection whose `Hello` has gone out of a change to what that said. */
  private amendHello(message: Outgoing): void {
    this.send(message);
    if (this.attempt?.helloSent) this.attempt.send(message);
  }

  private seek(): void {
    if (this.seeking !== undefined) return;
    if (this.state === "connected") this.state = "reconnecting";
    this.seeking = setInterval(() => void this.ask(), SEEK_EVERY_MS);
    void this.ask();
  }

  private stopSeeking(): void {
    clearInterval(this.seeking);
    this.seeking = undefined;
  }

  private async ask(): Promise<void> {
    if (this.asking) return;
    this.asking = true;
    if (this.resumeToken !== undefined) await this.locate(this.resumeToken);
    else if (!this.attempt) await this.join();
    this.asking = false;
  }

  private async join(): Promise<void> {
    try {
      const { ticket, endpoint } = await this.venue.join();
      if (this.state === "ended") return;
      if (!endpoint) throw new Error("The admission has no endpoint");
      this.connect(endpoint, { case: "ticket", value: ticket });
    } catch (error) {
      // Someone who has just pressed Play is told. Someone who was playing is kept waiting.
      if (this.state === "connecting" || !isPassing(error)) this.end(explain(error));
    }
  }

  private async locate(token: string): Promise<void> {
    const answer = await this.venue.locate(token).catch((error: unknown) => ConnectError.from(error));
    if (this.seeking === undefined || token !== this.resumeToken) return;
    if (!(answer instanceof ConnectError)) {
      // A route can still name the old shard while we wait at the new one: only a change counts.
      const moved = !sameShard(answer, this.endpoint) && !sameShard(answer, this.attempt?.endpoint);
      if (moved) this.dropAttempt();
      this.endpoint = answer;
    } else if (answer.code === Code.NotFound || (!this.endpoint && !isPassing(answer))) {
      this.joinAfresh();
      return;
    }
    if (!this.attempt && this.endpoint) this.connect(this.endpoint, { case: "resumeToken", value: token });
  }

  private connect(endpoint: Endpoint, pass: { case: "ticket" | "resumeToken"; value: string }): void {
    this.dropAttempt();
    this.attempt = new Connection(endpoint, this.venue.dial, WELCOME_TIMEOUT_MS[pass.case], {
      hello: () => {
        this.helloPending = true;
        return { protocol: PROTOCOL, pass, viewport: { aspect: this.aspect }, outfitPass: this.outfitPass };
      },
      message: (connection, message) => this.receive(connection, message),
      frame: (frame) => {
        this.heardFromRoom();
        this.listener.frame(frame);
      },
      closed: (connection, closure) => this.closed(connection, closure),
    });
  }

  private receive(connection: Connection, message: ServerMessage["kind"]): void {
    if (message.case === "welcome" && connection === this.attempt) {
      this.current?.close();
      this.current = connection;
      this.attempt = undefined;
      this.endpoint = connection.endpoint;
      this.resumeToken = message.value.resumeToken;
      this.helloPending = false;
      this.heardFromRoom();
      this.listener.welcome(message.value);
    } else if (message.case === "life") {
      this.listener.life(message.value);
    } else if (message.case === "chat") {
      this.listener.chat?.(message.value);
    } else if (message.case === "notice") {
      this.listener.notice?.(message.value);
    } else if (message.case === "announcement") {
      this.listener.announcement?.(message.value);
    } else if (message.case === "game") {
      this.listener.game?.(message.value);
    } else if (message.case === "moving" && this.resumeToken !== undefined) {
      // Otherwise the next frame would end the seeking, and take this attempt with it.
      this.heardFromRoom();
      this.connect(message.value, { case: "resumeToken", value: this.resumeToken });
    }
  }

  private heardFromRoom(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.seek(), SILENCE_MS);
    this.state = "connected";
    if (this.seeking === undefined) return;
    this.stopSeeking();
    if (!this.attempt?.helloSent) this.dropAttempt();
  }

  private closed(connection: Connection, { reason, sentence }: Closure): void {
    const wasCurrent = connection === this.current;
    if (wasCurrent) this.current = undefined;
    else this.attempt = undefined;

    const replacedByUs = reason === CloseReason.REPLACED && wasCurrent && this.helloPending;
    const firstJoin = this.state === "connecting" && this.resumeToken === undefined;
    if (reason !== CloseReason.SEAT_GONE && !RESUMABLE.has(reason) && !replacedByUs) {
      this.end(sentence || "The server closed the connection.", reason);
    } else if (firstJoin) {
      this.end("The arena could not be reached. Try again in a moment.");
    } else if (reason === CloseReason.SEAT_GONE) {
      this.joinAfresh();
    } else if (!this.current) {
      this.seek();
    }
  }

  private joinAfresh(): void {
    // A page that is opened again long after should not drop its player into a fight.
    if (this.state === "connecting") {
      this.end("");
      return;
    }
    this.disconnect();
    this.resumeToken = undefined;
    this.seek();
  }

  private dropAttempt(): void {
    this.attempt?.close();
    this.attempt = undefined;
  }

  private disconnect(): void {
    this.dropAttempt();
    this.current?.close();
    this.current = undefined;
    clearTimeout(this.silence);
  }

  private shutDown(): void {
    this.disconnect();
    this.stopSeeking();
    this.state = "ended";
  }

  private end(sentence: string, reason?: CloseReason): void {
    if (this.state === "ended") return;
    this.shutDown();
    this.listener.ended(sentence, reason);
  }
}

function sameShard(a: Endpoint, b: Endpoint | undefined): boolean {
  return a.websocketPath === b?.websocketPath;
}
