import type { ProgressClient } from "../../client/progress";
import { type Item, Slot } from "../../gen/throng/v1/progress_pb";
import { PAWN, PREVIEW, Previewer, STILL_MS } from "../cosmetics/preview";
import { button, choice, context2d, element, reducedMotion, setText } from "../dom";
import { Sheet } from "../sheet";
import { speaker } from "../sound/speaker";
import { CUES } from "../sound/tones";
import { formatMoney, moneyTag, UNAVAILABLE } from "./parts";

const SLOTS = [
  { slot: Slot.SKIN, title: "Skins", where: "Worn in every arena." },
  { slot: Slot.TRAIL, title: "Trails", where: "Left behind you in every arena." },
  { slot: Slot.KNOCK_OUT, title: "Knock-outs", where: "Bursts where someone falls to you." },
  { slot: Slot.BACKGROUND, title: "Boards", where: "Behind your board, for your rivals too." },
  { slot: Slot.SENDING, title: "Attacks", where: "Flies from your board when you attack." },
];

/** What the button does for the chosen item. */
interface Offer {
  label: string;
  note: string;
  act?: () => Promise<void>;
}

/** Every item, with a moving preview of the chosen one, and the way to buy it, wear it or take it off. */
export class Wardrobe {
  private readonly balance = element("p", "");
  private readonly preview = previewCanvas(2);
  private readonly title = element("strong", "item-title");
  private readonly where = element("p", "quiet");
  private readonly note = Object.assign(element("p", "item-note"), { role: "status" });
  private readonly action = button("", () => this.act(), "primary modest");
  private readonly shelf = Object.assign(element("div", "shelf"), { role: "radiogroup", ariaLabel: "Items" });
  private readonly previewer: Previewer;
  private readonly sheet: Sheet;
  private tags = new Map<Item, HTMLElement>();
  private chosen: Item | undefined;
  private busy = false;

  constructor(
    private readonly progress: ProgressClient,
    model = PAWN,
  ) {
    this.previewer = new Previewer(model);
    const tabs = SLOTS.filter(({ slot }) => progress.items.some((item) => item.slot === slot)).map(({ slot, title }) =>
      choice("slot", "tab", () => this.stock(slot), title),
    );
    const tabRow = element("div", "tabs", ...tabs.map(({ label }) => label));
    Object.assign(tabRow, { role: "radiogroup", ariaLabel: "Kind of item" });
    const details = element("div", "item-details", this.balance, this.title, this.where, this.note, this.action);
    this.sheet = new Sheet(
      "Wardrobe",
      element("div", "fitting", this.preview, details),
      element("div", "racks", tabRow, this.shelf),
    );
    this.sheet.root.classList.add("wardrobe");
    tabs[0]?.radio.click();
    progress.changed.listen(() => this.update(), this.sheet.closed);
    this.update();
    this.animate(performance.now());
    void progress.refresh();
  }

  private stock(slot: Slot): void {
    const items = this.progress.items.filter((item) => item.slot === slot);
    this.chosen = items.find(({ id }) => this.progress.mine?.worn.includes(id)) ?? items[0];
    this.tags = new Map(items.map((item) => [item, element("small", "")]));
    const cards = [...this.tags].map(([item, tag]) => {
      const choose = () => {
        this.chosen = item;
        this.update();
      };
      const thumbnail = previewCanvas(0.9);
      this.previewer.draw(context2d(thumbnail), item, STILL_MS);
      const { radio, label } = choice("item", "item", choose, thumbnail, element("span", "", item.title), tag);
      radio.checked = item === this.chosen;
      return label;
    });
    this.shelf.replaceChildren(...cards);
    this.update();
  }

  private update(): void {
    const { progress, chosen } = this;
    const { worn = [], owned = [], balance } = progress.mine ?? {};
    this.balance.replaceChildren(...(balance === undefined ? [] : ["You have ", moneyTag(progress, balance)]));
    for (const [{ id, price }, tag] of this.tags) {
      tag.className = worn.includes(id) ? "worn" : "";
      const cost = price > 0 ? moneyTag(progress, price) : "Special";
      tag.replaceChildren(worn.includes(id) ? "Worn" : owned.includes(id) ? "Yours" : cost);
    }
    const { label, note, act } = this.offer();
    setText(this.title, chosen?.title ?? "");
    setText(this.where, SLOTS.find(({ slot }) => slot === chosen?.slot)?.where ?? "");
    setText(this.note, note);
    setText(this.action, label);
    this.action.disabled = !act;
  }

  private offer(): Offer {
    const { progress, chosen } = this;
    const { mine } = progress;
    if (!chosen) return { label: "Buy", note: "This site has no items." };
    if (!mine) return { label: "Buy", note: progress.unavailable ? UNAVAILABLE : "Loading…" };
    const { id, slot, price } = chosen;
    if (mine.worn.includes(id)) {
      return { label: "Take off", note: "It shows from your next life on.", act: () => progress.wear(slot, "") };
    }
    if (mine.owned.includes(id)) return { label: "Wear", note: "It is yours.", act: () => progress.wear(slot, id) };
    if (price === 0) return { label: "Not for sale", note: this.sourceOf(id) };
    const [label, lacking] = [`Buy for ${formatMoney(progress, price)}`, BigInt(price) - mine.balance];
    if (lacking > 0) return { label, note: `Earn ${formatMoney(progress, lacking)} more in quests.` };
    return { label, note: "", act: () => progress.buy(id).then(() => speaker.play(CUES.reward)) };
  }

  private sourceOf(id: string): string {
    const quest = this.progress.mine?.quests.find(({ item }) => item === id);
    if (quest) return `Earned by the quest “${quest.title}”.`;
    return this.progress.catalog?.season?.item === id ? "This season's reward." : "A rare reward.";
  }

  private async act(): Promise<void> {
    const { act } = this.offer();
    // The button stays enabled meanwhile, or it would lose the focus.
    if (!act || this.busy) return;
    this.busy = true;
    await this.sheet.attempt(act);
    this.busy = false;
  }

  private animate(nowMs: number): void {
    if (this.sheet.closed.aborted) return;
    requestAnimationFrame((nextMs) => this.animate(nextMs));
    if (this.chosen)
      this.previewer.draw(context2d(this.preview), this.chosen, reducedMotion.matches ? STILL_MS : nowMs);
  }
}

function previewCanvas(pixelsPerUnit: number): HTMLCanvasElement {
  const size = { width: PREVIEW.width * pixelsPerUnit, height: PREVIEW.height * pixelsPerUnit };
  return Object.assign(element("canvas", ""), size, { ariaHidden: "true" });
}
