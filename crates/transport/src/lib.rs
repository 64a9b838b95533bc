//! WebTransport and WebSocket behind one batch interface.
//!
//! A connection's first message goes to a [`Reception`], which names the [`Inbox`] for the rest and
//! takes the [`Link`]. Whoever holds links writes to them through an [`Outbox`], once a tick.

mod beat;
mod gate;
mod gathering;
mod link;
mod meter;
mod outbox;
mod payload;
mod quic;
mod trunk;
mod tunnel;

pub use beat::{TICK, next_beat};
pub use gate::{Inbox, Limits, MAX_INBOUND_BYTES, Reception};
pub use gathering::let_messages_gather;
pub use link::{Closer, Link, LinkId, SLOT_BITS};
pub use outbox::Outbox;
pub use payload::{CLOSE_CODE_BASE, Inbound, Outbound, Payload};
pub use quic::{Certificates, WebTransport, read_streams, streams};
pub use trunk::{MAX_RELAYED_AT_ONCE, Trunk};
pub use tunnel::{Tunnel, TunnelEnd};
