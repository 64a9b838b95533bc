import type { Site } from "../../gen/throng/v1/auth_pb";
import { button, byId, element } from "../dom";
import { personTag } from "../people";
import type { Services } from "../services";
import { Sheet } from "../sheet";
import { loginLinks, openAccount } from "./account-sheet";

const RETRY_MS = 5000;

/** The corner of the menu that says who is playing, and offers to log in. */
export class AccountBar {
  private site: Site | undefined;
  private shown = "";
  /** Other tabs still hold an access token after this one logs out. */
  private readonly tabs = new BroadcastChannel("throng.session");

  constructor(private readonly services: Services) {
    this.tabs.onmessage = () => services.session.refresh().catch(() => undefined);
    services.session.changed.listen(() => this.update());
    this.update();
    void this.loadSite();
  }

  private async loadSite(): Promise<void> {
    try {
      this.site = await this.services.api.auth.getSite({});
      this.update();
    } catch {
      setTimeout(() => void this.loadSite(), RETRY_MS);
    }
  }

  private update(): void {
    const { identity } = this.services.session;
    const { providers = [], privacyUrl = "" } = this.site ?? {};
    // A refreshed token changes nothing here, and must not take focus from a button.
    const showing = JSON.stringify([identity?.name, identity?.providers, providers, privacyUrl]);
    if (showing === this.shown) return;
    this.shown = showing;

    const items: HTMLElement[] = [];
    if (privacyUrl)
      items.push(Object.assign(element("a", "", "Privacy"), { href: privacyUrl, target: "_blank", rel: "noopener" }));
    if (providers.length > 0 && !identity?.providers.length) {
      const why = "Keep your scores, and find them on any device.";
      items.push(
        button(
          "Log in",
          () => new Sheet("Log in", element("p", "quiet", why), ...loginLinks(providers, "Log in with")),
        ),
      );
    }
    if (identity) {
      const open = () => openAccount(this.services, identity, providers, () => this.tabs.postMessage("logged out"));
      items.push(button(element("span", "who", element("span", "quiet", "Account"), personTag(identity)), open));
    }
    byId("account").replaceChildren(...items);
  }
}
