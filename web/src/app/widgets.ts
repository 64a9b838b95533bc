import { button, element } from "./dom";

const COPIED_MS = 1500;

/** A labelled number, for a `dl`. */
export function figure(label: string, value: string, note?: string): HTMLElement {
  const group = element("div", "", element("dt", "quiet", label), element("dd", "", value));
  if (note) group.append(element("dd", "quiet note", note));
  return group;
}

export function copyButton(label: string, link: string): HTMLButtonElement {
  const copier = button(label, async () => {
    copier.textContent = (await copy(link, copier)) ? "Copied" : "Could not copy";
    setTimeout(() => (copier.textContent = label), COPIED_MS);
  });
  return copier;
}

/** A link that can be read, selected and copied. */
export function linkField(label: string, link: string): HTMLElement {
  const field = Object.assign(element("input", ""), { readOnly: true, value: link, ariaLabel: label });
  field.addEventListener("focus", () => field.select());
  return element("div", "row", field, copyButton("Copy link", link));
}

async function copy(text: string, from: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = Object.assign(element("input", "unseen"), { readOnly: true, value: text });
    from.after(field);
    field.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- a page on plain HTTP has no other way
    const copied = document.execCommand("copy");
    field.remove();
    from.focus();
    return copied;
  }
}
