import { formatMoment } from "../app/format";
import { type ChatReport, type LoggedAction, type Sanction, SanctionKind } from "../gen/throng/v1/console_pb";
import { banButton, muteButton } from "./actions";
import { ask, note, small } from "./forms";
import { PagedView } from "./paged";
import type { Desk, View } from "./view";

export function reportsView(desk: Desk): View {
  const dismiss = ({ accountId, saidAtMs, text }: ChatReport) =>
    ask(desk, "Dismiss", "this report", [note(text)], async () => {
      await desk.api.dismissReport({ accountId, saidAtMs });
      return "Dismissed the report.";
    });
  return new PagedView<ChatReport>(
    desk,
    {
      title: "Chat reports",
      empty: "Nothing has been reported.",
      key: ({ accountId, saidAtMs }) => [accountId, saidAtMs].join(),
      columns: {
        Name: ({ name }) => name,
        Said: ({ text }) => text,
        When: ({ saidAtMs }) => formatMoment(saidAtMs),
        Reports: ({ reporters }) => String(reporters),
      },
      controls: (report) => [
        small("Dismiss", () => dismiss(report)),
        muteButton(desk, report),
        banButton(desk, report),
      ],
    },
    async (offset) => (await desk.api.listReports({ offset })).reports,
  );
}

export function sanctionsView(desk: Desk): View {
  const nameOf = (kind: SanctionKind) => (kind === SanctionKind.BAN ? "ban" : "mute");
  const lift = ({ accountId, kind, name }: Sanction) =>
    ask(desk, "Lift", `the ${nameOf(kind)} on ${name}`, [], async () => {
      await desk.api.lift({ accountId, kind });
      return `Lifted the ${nameOf(kind)} on ${name}.`;
    });
  return new PagedView<Sanction>(
    desk,
    {
      title: "Bans and mutes",
      empty: "Nobody is banned or muted.",
      key: ({ accountId, kind }) => [accountId, kind].join(),
      columns: {
        Name: ({ name }) => name,
        Kind: ({ kind }) => nameOf(kind),
        Reason: ({ reason }) => reason,
        Until: ({ untilMs }) => (untilMs ? formatMoment(untilMs) : "lifted"),
        "Address barred until": ({ addressUntilMs }) => (addressUntilMs ? formatMoment(addressUntilMs) : ""),
        Account: ({ accountId }) => accountId,
      },
      controls: (sanction) => [small("Lift", () => lift(sanction))],
    },
    async (offset) => (await desk.api.listSanctions({ offset })).sanctions,
  );
}

export function logView(desk: Desk): View {
  return new PagedView<LoggedAction>(
    desk,
    {
      title: "Actions",
      empty: "Nothing has been done yet.",
      key: ({ atMs, action, subject }) => [atMs, action, subject].join(),
      columns: {
        Action: ({ action }) => action,
        When: ({ atMs }) => formatMoment(atMs),
        To: ({ subject }) => subject,
        Detail: ({ detail }) => detail,
        From: ({ address }) => address,
        Outcome: ({ failure }) => failure || "done",
      },
    },
    async (offset) => (await desk.api.listActions({ offset })).actions,
  );
}
