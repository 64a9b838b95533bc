//! A native client, for tests and load tests. It follows `docs/protocol.md`.

mod api;
mod link;
mod pinning;
mod player;
mod quic;
mod seek;
mod session;

pub use api::{Api, Channel};
pub use link::{Link, Transport};
pub use player::{Event, Player};
