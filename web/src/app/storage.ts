/** A stored string. Where the browser denies storage, it lasts as long as the page. */
class Remembered {
  /** Set only while storage has refused the value, so that what another tab removes is gone here too. */
  private refused: { value: string | undefined } | undefined;

  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    private readonly key: string,
  ) {}

  get(): string | undefined {
    if (this.refused) return this.refused.value;
    try {
      return window[this.area].getItem(this.key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(value: string | undefined): void {
    try {
      if (value === undefined) window[this.area].removeItem(this.key);
      else window[this.area].setItem(this.key, value);
      this.refused = undefined;
    } catch {
      this.refused = { value };
    }
  }
}

/** The newest few of some words, shared by all tabs. */
class RememberedList {
  private readonly text: Remembered;

  constructor(
    key: string,
    private readonly limit: number,
  ) {
    this.text = new Remembered("localStorage", key);
  }

  get(): string[] {
    return this.text.get()?.split(" ") ?? [];
  }

  add(word: string): void {
    this.text.set([...this.get(), word].slice(-this.limit).join(" "));
  }

  remove(word: string): void {
    const rest = this.get().filter((kept) => kept !== word);
    this.text.set(rest.join(" ") || undefined);
  }
}

export const stored = {
  game: new Remembered("localStorage", "throng.game"),
  region: new Remembered("localStorage", "throng.region"),
  /** Account ids. */
  muted: new RememberedList("throng.muted", 200),
  /** The ends of the party's tickets that some tab has used. */
  usedTickets: new RememberedList("throng.used-tickets", 8),
  linkMeter: new Remembered("localStorage", "throng.link-meter"),
  look: new Remembered("localStorage", "throng.look"),
  soundOff: new Remembered("localStorage", "throng.sound-off"),
  fullDetail: new Remembered("localStorage", "throng.full-detail"),
  /** The games whose lesson has been shown in a match. */
  taught: new RememberedList("throng.taught", 50),
  /** So that a life which starts before the progress service has answered is dressed. */
  outfitPass: new Remembered("localStorage", "throng.outfit"),
  /** An account's id, and the keys of the rewards that it has been told of, a line each. */
  toldRewards: new Remembered("localStorage", "throng.rewards"),
  /** The look of a life that was asked for just before the page reloaded to take a new version. */
  askedLook: new Remembered("sessionStorage", "throng.asked-look"),
  /** For this tab alone: a reload takes the same seat, and a second tab takes its own. */
  resumeToken: new Remembered("sessionStorage", "throng.resume"),
};
