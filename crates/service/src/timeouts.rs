use std::time::Duration;

use serde::Deserialize;

/// Declares each setting once, with its default.
macro_rules! timeouts {
    ($(#[doc = $doc:literal] $name:ident = $milliseconds:expr,)*) => {
        /// The `[timeouts]` table of the settings file. Values are written like `"15s"` or `"500ms"`.
        #[derive(Clone, Copy, Debug, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Timeouts {
            $(#[doc = $doc] #[serde(deserialize_with = "duration")] pub $name: Duration,)*
        }

        impl Timeouts {
            /// Each key, its meaning and its default.
            pub const REFERENCE: &[(&str, &str, Duration)] =
                &[$((stringify!($name), $doc, Duration::from_millis($milliseconds)),)*];
        }

        impl Default for Timeouts {
            fn default() -> Self {
                Self { $($name: Duration::from_millis($milliseconds),)* }
            }
        }
    };
}

timeouts! {
    /// How long a ticket works, and its seat waits.
    ticket = 15_000,
    /// How long a seat waits for a player whose connection dropped.
    resume = 15_000,
    /// How long a player may stay between lives.
    between_lives = 300_000,
    /// How long an HTTP connection may take over a request's headers, or stay idle. Keep it above a proxy's own.
    request = 75_000,
    /// From connecting to `Hello`.
    hello = 10_000,
    /// How long a client may send nothing.
    silence = 10_000,
    /// How long a room with no seats taken stays open.
    empty_room = 30_000,
    /// How long a process or a room may go unheard of before it is looked for.
    lease = 3_000,
    /// How long players wait for a region that has no shard left, before they move to another.
    region = 10_000,
    /// Between a room's checkpoints.
    checkpoint = 2_000,
    /// How long a restored room must run before its crashes are forgiven.
    probation = 30_000,
    /// How long a stopping shard has to hand its rooms over.
    drain = 20_000,
    /// How long an access token works.
    access_token = 600_000,
    /// How long a refresh token is used before it is replaced, so that tabs which refresh together agree.
    refresh_rotation = 30_000,
    /// From leaving for a login provider to coming back.
    login = 600_000,
    /// How long a guest with no scores is kept after its last visit.
    abandoned_guest = 30 * 24 * 60 * 60 * 1000,
    /// Between clean-ups of old boards, results, sessions and guests.
    cleanup = 3_600_000,
    /// How long matched players have to accept.
    ready_check = 15_000,
    /// How long a party's leader may be offline before the lead passes on.
    party_lead = 150_000,
    /// How long a party keeps the place of a member who is offline.
    party_place = 300_000,
    /// How long a room's rules may be stuck in one tick before the room is closed.
    stuck_tick = 2_000,
    /// How much play each replay file holds, when all are recorded.
    replay = 60_000,
    /// Between renewals of a shard's certificate; at most four days.
    certificate = 4 * 24 * 60 * 60 * 1000,
}

fn duration<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    let duration: Duration = humantime_serde::deserialize(deserializer)?;
    let sane = Duration::from_millis(50)..=Duration::from_secs(365 * 24 * 60 * 60);
    sane.contains(&duration).then_some(duration).ok_or_else(|| serde::de::Error::custom("must be from 50ms to 365days"))
}
