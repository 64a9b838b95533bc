import { button, element, onSubmit } from "../app/dom";
import { Sheet } from "../app/sheet";
import type { Desk } from "./view";

const MAX_TEXT = 200;

export const note = (text: string) => element("p", "quiet", text);

export function small(label: string, onClick: () => unknown): HTMLButtonElement {
  return button(label, onClick, "small");
}

export function link(label: string, href: string): HTMLAnchorElement {
  return Object.assign(element("a", "button small", label), { href });
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  control.ariaLabel = label;
  return element("label", "", label, control);
}

export function textField(): HTMLInputElement {
  return Object.assign(element("input", ""), { maxLength: MAX_TEXT, dir: "auto" });
}

export function selection(options: Record<string, string | number>): HTMLSelectElement {
  return element("select", "", ...Object.entries(options).map(([title, value]) => new Option(title, String(value))));
}

/** Asks before acting, and stays open to say why if it fails. `act` returns the news. */
export function ask(desk: Desk, verb: string, subject: string, content: Node[], act: () => Promise<string>): void {
  const submit = element("button", "primary modest", verb);
  const form = element("form", "sheet-body", ...content, submit);
  const sheet = new Sheet(element("span", "", `${verb} `, element("bdi", "", subject)), form);
  form.querySelector("input")?.focus();
  onSubmit(form, async () => {
    submit.disabled = true;
    await sheet.attempt(async () => {
      desk.done(await act());
      sheet.close();
    });
    submit.disabled = false;
  });
}
