import { byId, setText } from "./dom";

/** The line that says what the page is waiting for. */
export class Notice {
  private readonly root = byId("notice");
  private readonly text = byId("notice-text");
  private readonly cancel = byId("notice-cancel");

  get shown(): boolean {
    return !this.root.hidden;
  }

  show(text: string, onCancel?: () => void): void {
    setText(this.text, text);
    this.cancel.onclick = onCancel ?? null;
    this.cancel.hidden = !onCancel;
    this.root.hidden = false;
  }

  hide(): void {
    // It is called for every picture, and even an idle write to the page has a cost.
    if (this.shown) this.root.hidden = true;
  }
}
