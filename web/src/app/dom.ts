export function byId(id: string): HTMLElement;
export function byId<Found extends HTMLElement>(id: string, type: new () => Found): Found;
export function byId(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

/** String children become text nodes, so nothing that a player typed is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

export function button(label: Node | string, onClick: () => unknown, className = ""): HTMLButtonElement {
  const created = element("button", className, label);
  created.type = "button";
  created.addEventListener("click", onClick);
  return created;
}

export function onSubmit(form: HTMLElement, submit: () => unknown): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}

/** A radio button that is shown as its content. */
export function choice(group: string, className: string, onChoose: () => void, ...content: (Node | string)[]) {
  const radio = Object.assign(element("input", ""), { type: "radio", name: group });
  radio.addEventListener("change", onChoose);
  return { radio, label: element("label", `choice ${className}`, radio, ...content) };
}

/** Whether a text field or a dialog has the keyboard, so that the game must leave it alone. */
export function keysAreTaken(): boolean {
  return document.activeElement?.matches("input, dialog[open], dialog[open] *") ?? false;
}

export function topDialog(): HTMLDialogElement | undefined {
  return [...document.querySelectorAll<HTMLDialogElement>("dialog[open]")].at(-1);
}

/** For text that is set every frame: an unchanged value costs no layout. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** As `replaceChildren`, but one that is in place stays put, with its focus. Returns whether any was added or moved. */
export function setChildren(parent: HTMLElement, children: readonly Element[]): boolean {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let changed = false;
  children.forEach((child, index) => {
    if (parent.children[index] === child) return;
    parent.insertBefore(child, parent.children[index] ?? null);
    changed = true;
  });
  return changed;
}

export function context2d(
  canvas: HTMLCanvasElement,
  options?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", options);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
