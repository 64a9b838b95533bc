import type { MergeOffer } from "../../gen/throng/v1/auth_pb";
import { button, element } from "../dom";
import type { Services } from "../services";
import { Sheet } from "../sheet";
import { bestsOf } from "./profile";

/** The boards hear of a merge a moment after it is made, so they are read again at these times. */
const REREAD_AFTER_MS = [300, 1500, 4000];

/** Asks whether the guest who played here before a login was the same person: computers are shared. */
export function offerMerges(services: Services, rereadBoards: () => void): void {
  let offered: string | undefined;
  const check = () => {
    const offer = services.session.identity?.mergeOffer;
    if (!offer || offer.guestAccountId === offered) return;
    offered = offer.guestAccountId;
    // The offer stands until it is answered, so the next refresh of the session brings another try.
    ask(services, offer, rereadBoards).catch(() => (offered = undefined));
  };
  services.session.changed.listen(check);
  check();
}

async function ask({ api, session, catalog }: Services, offer: MergeOffer, rereadBoards: () => void): Promise<void> {
  const { games, results } = await api.highscore.getProfile({ accountId: offer.guestAccountId });
  if (games.length === 0 && results.length === 0) {
    await session.answerMerge(true);
    return;
  }
  const answer = (merge: boolean) =>
    sheet.attempt(async () => {
      await session.answerMerge(merge);
      sheet.close();
      if (merge) for (const delayMs of REREAD_AFTER_MS) setTimeout(rereadBoards, delayMs);
    });
  const guest = element("bdi", "own", offer.guestName);
  const sheet: Sheet = new Sheet(
    "Are these scores yours?",
    element("p", "", "Before you logged in, the guest ", guest, " played in this browser."),
    ...games.flatMap((record) => bestsOf(record, catalog)),
    button("Add them to my account", () => answer(true), "primary modest"),
    button("No, that was someone else", () => answer(false)),
  );
}
