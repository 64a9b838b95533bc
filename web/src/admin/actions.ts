import { formatCount } from "../app/format";
import { SanctionKind } from "../gen/throng/v1/console_pb";
import { ask, labelled, note, selection, small, textField } from "./forms";
import type { Desk } from "./view";

const HOUR = 60 * 60;
const SPANS = { "1 hour": HOUR, "1 day": 24 * HOUR, "7 days": 7 * 24 * HOUR, "30 days": 30 * 24 * HOUR };

export interface Account {
  accountId: string;
  name: string;
}

/** An empty `roomId` means every room. */
export function announce(desk: Desk, roomId: string): void {
  const text = Object.assign(textField(), { required: true });
  ask(desk, "Announce", roomId ? `in ${roomId}` : "in every room", [labelled("Text", text)], async () => {
    const { players } = await desk.api.announce({ text: text.value, roomId });
    return `Announced to ${formatCount(players)} ${players === 1 ? "player" : "players"}.`;
  });
}

export function drain(desk: Desk, processId: string): void {
  const effect = note("Its rooms move to other shards, and then its process exits, with any other service in it.");
  ask(desk, "Drain", processId, [effect], async () => {
    await desk.api.drain({ processId });
    return `${processId} is draining.`;
  });
}

export function kick(desk: Desk, { accountId, name }: Account): void {
  ask(desk, "Kick", name, [note("Their life ends, and its score counts. They may join again.")], async () => {
    const { players } = await desk.api.kick({ accountId });
    return players > 0 ? `Kicked ${name}.` : `${name} had left already.`;
  });
}

function impose(desk: Desk, { accountId, name }: Account, kind: SanctionKind): void {
  const ban = kind === SanctionKind.BAN;
  const [reason, length] = [textField(), selection({ ...SPANS, "Until lifted": 0 })];
  const address = selection({ No: 0, ...SPANS });
  length.value = String(SPANS["1 day"]);
  const content: Node[] = [labelled("Reason, shown to the player", reason), labelled("Length", length)];
  if (ban) {
    content.push(labelled("Also refuse new guests from its address", address));
    content.push(note("A whole school or a mobile network may share that address."));
  }
  ask(desk, ban ? "Ban" : "Mute", name, content, async () => {
    const [seconds, addressSeconds] = [Number(length.value), Number(address.value)];
    await desk.api.impose({ accountId, kind, reason: reason.value, seconds, addressSeconds });
    return `${ban ? "Banned" : "Muted"} ${name}.`;
  });
}

export const muteButton = (desk: Desk, who: Account) => small("Mute", () => impose(desk, who, SanctionKind.MUTE));

export function banButton(desk: Desk, who: Account): HTMLButtonElement {
  const control = small("Ban", () => impose(desk, who, SanctionKind.BAN));
  control.classList.add("danger");
  return control;
}
