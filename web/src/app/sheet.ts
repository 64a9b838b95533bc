import { explain } from "../client/api";
import { button, element } from "./dom";

let headings = 0;

/** A modal dialog, which leaves the page when it is closed. */
export class Sheet {
  readonly root = element("dialog", "sheet");
  private readonly lifetime = new AbortController();
  readonly closed = this.lifetime.signal;
  private readonly heading = element("h2", "");
  private readonly body = element("div", "sheet-body");
  private readonly refusal = Object.assign(element("p", "refusal"), { role: "alert" });

  constructor(title: Node | string, ...content: Node[]) {
    const close = button("×", () => this.close(), "close");
    close.ariaLabel = "Close";
    this.heading.id = `sheet-${++headings}`;
    this.root.setAttribute("aria-labelledby", this.heading.id);
    this.root.append(
      element("div", "card", element("div", "sheet-head", this.heading, close), this.body, this.refusal),
    );
    this.root.addEventListener("close", () => {
      this.root.remove();
      this.lifetime.abort();
    });
    this.root.addEventListener("pointerdown", ({ target }) => {
      if (target === this.root) this.close();
    });
    this.fill(title, ...content);
    document.body.append(this.root);
    this.root.showModal();
  }

  fill(title: Node | string, ...content: Node[]): void {
    this.heading.replaceChildren(title);
    this.body.replaceChildren(...content);
  }

  /** Does something on the player's behalf, and says here why if it fails. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    this.refusal.textContent = "";
    await action().catch((error: unknown) => (this.refusal.textContent = explain(error)));
  }

  close(): void {
    this.root.close();
  }
}
