import type { PartyClient } from "../../client/party";
import type { Welcome } from "../../gen/throng/v1/play_pb";
import { button, byId, element, keysAreTaken } from "../dom";
import type { LinkMeter } from "../hud/link-meter";
import { linkTo } from "../links";
import { PartyStep } from "../party/party-step";
import { quality } from "../render/quality";
import { Sheet } from "../sheet";
import { copyButton, linkField } from "../widgets";

export interface Exits {
  leave: () => void;
  partyStep: () => Promise<void>;
}

/** The way out of a match, and the links into it. */
export class MatchOptions {
  private readonly roomTag = byId("room-tag");
  private readonly partyStep: PartyStep;
  private welcome: Welcome | undefined;
  private sheet: Sheet | undefined;

  constructor(
    private readonly party: PartyClient,
    private readonly exits: Exits,
    private readonly linkMeter: LinkMeter,
    private readonly howToPlay: () => void,
  ) {
    this.partyStep = new PartyStep(party, exits.partyStep);
    byId("options").addEventListener("click", () => this.open());
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.welcome || event.defaultPrevented || keysAreTaken()) return;
      // Otherwise the same press would close the dialog again.
      event.preventDefault();
      this.open();
    });
  }

  show(welcome: Welcome): void {
    this.welcome = welcome;
    this.roomTag.hidden = !takesGuests(welcome);
    this.roomTag.replaceChildren(
      element("span", "", element("span", "quiet", "Room "), element("strong", "code", welcome.roomId)),
      copyButton("Copy link", linkTo({ kind: "room", code: welcome.roomId })),
    );
  }

  hide(): void {
    this.welcome = undefined;
    this.sheet?.close();
  }

  private open(): void {
    if (!this.welcome) return;
    const code = this.welcome.roomId;
    const resume = button("Resume", () => this.sheet?.close(), "primary");
    resume.autofocus = true;
    const fullScreen = button(document.fullscreenElement ? "Exit full screen" : "Full screen", () => {
      this.sheet?.close();
      const change = document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen();
      change.catch(() => undefined);
    });
    const invitation = [
      element("h3", "", "Invite to room ", element("span", "code", code)),
      linkField("Link to this room", linkTo({ kind: "room", code })),
    ];
    this.sheet = new Sheet(
      this.welcome.private ? "Private room" : "Options",
      element("p", "quiet", "The match goes on while this is open."),
      resume,
      this.partyStep.root,
      ...(takesGuests(this.welcome) ? invitation : []),
      element("h3", "", "Let others watch"),
      linkField("Link to watch", linkTo({ kind: "spectate", code })),
      element(
        "div",
        "row even",
        tickBox("Show ping and frame rate", this.linkMeter.shown, () => this.linkMeter.toggle()),
        tickBox("Keep full detail, even when slow", quality.alwaysFull, (ticked) => (quality.alwaysFull = ticked)),
      ),
      element("div", "row even", button("How to play", this.howToPlay), document.fullscreenEnabled ? fullScreen : ""),
      button(this.party.withFriends ? "Leave to party" : "Leave to menu", this.exits.leave, "danger"),
    );
    // Left with the focus, the button would take the Enter that is meant for the chat.
    this.sheet.root.addEventListener("close", () => byId("options").blur());
  }
}

function takesGuests(welcome: Welcome): boolean {
  return welcome.private && !welcome.game?.rounds;
}

function tickBox(label: string, checked: boolean, onChange: (ticked: boolean) => void): HTMLElement {
  const box = Object.assign(element("input", ""), { type: "checkbox", checked });
  box.addEventListener("change", () => onChange(box.checked));
  return element("label", "tick", box, label);
}
