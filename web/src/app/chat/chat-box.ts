import { explain } from "../../client/api";
import { Signal } from "../../client/signal";
import type { ChatLine } from "../../gen/throng/v1/chat_pb";
import { button, element, onSubmit, setChildren } from "../dom";
import type { Services } from "../services";
import { stored } from "../storage";

const MAX_CHARACTERS = 120;
const NOTE_MS = 6000;
/** A line that is older than this when it is first shown is history, not news. */
const NEWS_MS = 10_000;

export interface Channel {
  title: string;
  lines: readonly ChatLine[];
  say(text: string): Promise<void> | void;
}

const mutesChanged = new Signal();
// This fires for changes that other tabs make.
addEventListener("storage", () => mutesChanged.emit());

/** Lines of chat as plain text, each with a way to mute or report its sender, and a field to answer in. */
export class ChatBox {
  readonly form = element("form", "row");
  readonly root: HTMLElement;

  private readonly log = Object.assign(element("div", "chat-log"), { role: "log", ariaLabel: "Chat" });
  private readonly field = Object.assign(element("input", ""), {
    ariaLabel: "Message",
    dir: "auto",
    maxLength: MAX_CHARACTERS,
    autocomplete: "off",
    enterKeyHint: "send",
  });
  private readonly note = Object.assign(element("p", "chat-note"), { role: "status" });
  private readonly unmuting = element("div", "unmuting");
  private readonly switcher = button("", () => this.switchChannel());
  /** Rows are kept, so that focus stays put and a screen reader reads each line once. */
  private rows = new Map<string, HTMLElement>();
  private channels: Channel[] = [];
  private chosen = 0;
  private noteTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly services: Services,
    onSent?: () => void,
  ) {
    this.switcher.title = "Choose who hears you";
    this.form.append(this.switcher, this.field, element("button", "", "Send"));
    this.root = element("div", "chat", this.log, this.unmuting, this.note, this.form);
    onSubmit(this.form, () => {
      void this.send();
      onSent?.();
    });
    mutesChanged.listen(() => this.show(this.channels));
  }

  show(channels: Channel[]): void {
    this.channels = channels;
    this.switcher.hidden = channels.length < 2;
    this.switcher.textContent = this.channel?.title ?? "";
    this.field.placeholder = channels.length > 1 ? "Message" : `Say to the ${this.channel?.title.toLowerCase() ?? ""}`;

    const muted = stored.muted.get();
    const lines = channels
      .flatMap(({ title, lines }) => lines.map((line) => ({ line, tag: channels.length > 1 ? title : "" })))
      .sort((a, b) => Number(a.line.atMs - b.line.atMs));
    this.showLines(lines.filter(({ line }) => !muted.includes(line.accountId)));
    const senders = [...lines.map(({ line }) => line), ...(this.services.party.current?.members ?? [])];
    this.showMuted(
      new Map(senders.filter(({ accountId }) => muted.includes(accountId)).map((who) => [who.accountId, who.name])),
    );
  }

  focus(): void {
    this.field.focus();
    this.log.scrollTop = this.log.scrollHeight;
  }

  tell(sentence: string): void {
    this.note.textContent = sentence;
    clearTimeout(this.noteTimer);
    this.noteTimer = setTimeout(() => (this.note.textContent = ""), NOTE_MS);
  }

  private get channel(): Channel | undefined {
    return this.channels[this.chosen % this.channels.length];
  }

  private switchChannel(): void {
    this.chosen++;
    this.show(this.channels);
    this.field.focus();
  }

  private async send(): Promise<void> {
    const text = this.field.value.trim();
    this.field.value = "";
    try {
      if (text) await this.channel?.say(text);
    } catch (error) {
      this.field.value ||= text;
      this.tell(explain(error));
    }
  }

  private showLines(lines: { line: ChatLine; tag: string }[]): void {
    const before = this.rows;
    this.rows = new Map();
    for (const { line, tag } of lines) {
      const key = `${tag} ${line.accountId} ${line.atMs} ${line.text}`;
      this.rows.set(key, this.rows.get(key) ?? before.get(key) ?? this.createRow(line, tag));
    }
    if (setChildren(this.log, [...this.rows.values()])) this.log.scrollTop = this.log.scrollHeight;
  }

  private showMuted(names: Map<string, string>): void {
    const listed = [...names.keys()].join();
    if (this.unmuting.dataset.listed === listed) return;
    this.unmuting.dataset.listed = listed;
    this.unmuting.replaceChildren(
      ...[...names].map(([accountId, name]) =>
        button(element("span", "", "Unmute ", element("bdi", "", name)), () => setMuted(accountId, false), "small"),
      ),
    );
  }

  private createRow(line: ChatLine, tag: string): HTMLElement {
    const { session, party } = this.services;
    const name = element("bdi", "", line.name);
    const row = element("div", party.msUntil(line.atMs) < -NEWS_MS ? "chat-line old" : "chat-line");
    // Over a match, the style sheet fades each line out.
    row.addEventListener("animationend", () => row.classList.add("old"));
    if (tag) row.append(element("small", "bot", tag), " ");
    if (line.accountId === session.identity?.accountId) {
      row.append(element("strong", "own", name), " ", element("bdi", "said", line.text));
      return row;
    }
    const actions = element(
      "div",
      "chat-actions",
      button("Mute", () => setMuted(line.accountId, true), "small"),
      button("Report", () => this.report(line), "small"),
    );
    const sender = button(name, () => setOpen(actions.hidden !== false), "link");
    const setOpen = (open: boolean) => {
      actions.hidden = !open;
      sender.ariaExpanded = String(open);
      if (open) actions.scrollIntoView({ block: "nearest" });
    };
    sender.title = "Mute or report";
    setOpen(false);
    row.append(sender, " ", element("bdi", "said", line.text), actions);
    return row;
  }

  private async report({ proof }: ChatLine): Promise<void> {
    this.tell(await this.services.party.report(proof).then(() => "Reported. Thank you.", explain));
  }
}

function setMuted(accountId: string, muted: boolean): void {
  if (muted) stored.muted.add(accountId);
  else stored.muted.remove(accountId);
  mutesChanged.emit();
}
