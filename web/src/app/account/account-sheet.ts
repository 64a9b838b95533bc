import { toJson } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { AccountDataSchema, type Identity, type Provider } from "../../gen/throng/v1/auth_pb";
import { ProfileSchema } from "../../gen/throng/v1/highscore_pb";
import { ProgressDataSchema } from "../../gen/throng/v1/progress_pb";
import { button, element } from "../dom";
import { EMBEDDED, SERVER } from "../hosting";
import { personTag } from "../people";
import type { Services } from "../services";
import { Sheet } from "../sheet";
import { openProfile } from "./profile";

/** How long the browser gets to start a download before its data is let go. */
const DOWNLOAD_MS = 60_000;

export function loginLinks(providers: Provider[], verb: string): HTMLElement[] {
  // Providers refuse to be framed, and their cookie would not be the one that an embedded page has.
  if (EMBEDDED && providers.length > 0) {
    const link = element("a", "button", `Play on ${SERVER.host} to log in`);
    return [Object.assign(link, { href: SERVER.origin, target: "_blank", rel: "noopener" })];
  }
  const next = encodeURIComponent(location.pathname + location.search);
  return providers.map(({ name, title }) =>
    Object.assign(element("a", "button", `${verb} ${title}`), {
      href: `/login/${encodeURIComponent(name)}?next=${next}`,
    }),
  );
}

/** Logins, logging out, and the player's rights over their data. */
export function openAccount(services: Services, identity: Identity, providers: Provider[], ended: () => void): void {
  const { session } = services;
  const isGuest = identity.providers.length === 0;
  const linked = identity.providers.map((name) => providers.find((provider) => provider.name === name)?.title ?? name);
  const unlinked = providers.filter(({ name }) => !identity.providers.includes(name));

  const end = (from: Sheet, action: () => Promise<void>) =>
    from.attempt(async () => {
      await action();
      ended();
      from.close();
      sheet.close();
    });
  const confirm = (title: string, warning: string, verb: string, action: () => Promise<void>) => {
    const question: Sheet = new Sheet(
      title,
      element("p", "", warning),
      element(
        "div",
        "row even",
        button("Cancel", () => question.close()),
        button(verb, () => end(question, action), "danger"),
      ),
    );
  };
  const guestWarning = "A guest cannot log back in. Your scores stay on the boards, but you cannot add to them.";
  const deleteWarning =
    "Your account, your results, your items and your places on the boards go for good. This cannot be undone.";
  const logOuts = isGuest
    ? [button("Log out", () => confirm("Start as a new guest?", guestWarning, "Log out", () => session.logOut(false)))]
    : [
        button("Log out", () => end(sheet, () => session.logOut(false))),
        button("Log out everywhere", () => end(sheet, () => session.logOut(true))),
      ];

  const sheet: Sheet = new Sheet(
    personTag(identity),
    element(
      "p",
      "quiet",
      isGuest ? "You are a guest, known only to this browser." : `Logged in with ${linked.join(", ")}.`,
    ),
    button("My profile", () => openProfile(services, identity)),
    ...loginLinks(unlinked, isGuest ? "Log in with" : "Also log in with"),
    element("div", "row even", ...logOuts),
    element("h3", "", "Your data"),
    element(
      "div",
      "row even",
      button("Export my data", () => sheet.attempt(() => download(services))),
      button(
        "Delete account",
        () => confirm("Delete your account?", deleteWarning, "Delete for good", () => session.deleteAccount()),
        "danger",
      ),
    ),
  );
}

async function download({ api, session }: Services): Promise<void> {
  const account = await api.auth.export({});
  const results = await session.authorized((options) => api.highscore.export({}, options));
  const whole = { alwaysEmitImplicit: true };
  const progress = await session
    .authorized((options) => api.progress.export({}, options))
    .then((kept) => toJson(ProgressDataSchema, kept, whole))
    .catch(() => null);
  const data = {
    account: toJson(AccountDataSchema, account, whole),
    results: toJson(ProfileSchema, results, whole),
    progress,
  };
  const href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }));
  Object.assign(element("a", ""), { href, download: "throng-data.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  if (!progress) {
    throw new ConnectError("The file lacks your quests and items, which are not available just now.", Code.DataLoss);
  }
}
