import { element, setChildren, setText } from "../app/dom";

export interface TableSpec<Item> {
  title: string;
  /** Shown when there are no rows. */
  empty: string;
  key(item: Item): string;
  /** By heading. What they return is shown as text. */
  columns: Record<string, (item: Item) => string>;
  /** Made once for each key. */
  controls?(item: Item): Node[];
}

/** Rows keep their elements between refreshes, so that a click or a selection is not lost to one. */
export class Table<Item> {
  readonly root: HTMLElement;
  private readonly body = element("tbody", "");
  private readonly table: HTMLTableElement;
  private readonly empty = element("p", "quiet", "Loading…");
  private rows = new Map<string, HTMLTableRowElement>();

  constructor(private readonly spec: TableSpec<Item>) {
    const headings = Object.keys(spec.columns).map((heading) => element("th", "", heading));
    this.table = element("table", "", element("thead", "", element("tr", "", ...headings)), this.body);
    Object.assign(this.table, { ariaLabel: spec.title, hidden: true });
    this.root = element("section", "panel", element("h2", "", spec.title), this.table, this.empty);
  }

  show(items: Item[]): void {
    const rows = new Map<string, HTMLTableRowElement>();
    for (const item of items) {
      const key = this.spec.key(item);
      const row = this.rows.get(key) ?? this.createRow(item);
      const texts = row.querySelectorAll("bdi");
      Object.values(this.spec.columns).forEach((cell, at) => {
        if (texts[at]) setText(texts[at], cell(item));
      });
      rows.set(key, row);
    }
    setChildren(this.body, [...rows.values()]);
    this.rows = rows;
    this.table.hidden = rows.size === 0;
    setText(this.empty, rows.size === 0 ? this.spec.empty : "");
  }

  private createRow(item: Item): HTMLTableRowElement {
    const cells = Object.keys(this.spec.columns).map((heading) => {
      const cell = element("td", "", element("bdi", ""));
      cell.dataset.heading = heading;
      return cell;
    });
    const controls = this.spec.controls?.(item);
    return element("tr", "", ...cells, ...(controls ? [element("td", "controls", ...controls)] : []));
  }
}
