//! What every service needs: its surroundings, signed tokens, a way to call the others, and to be called.

mod account_events;
mod addresses;
mod calls;
mod chat;
mod claims;
mod context;
mod errors;
mod health;
mod ids;
mod internal;
mod keys;
mod listener;
mod lock;
mod peers;
mod refusals;
mod standing;
mod text;
mod timeouts;

pub use account_events::{follow_accounts, pull_accounts};
pub use addresses::{ConnectionCap, is_among, subscriber};
pub use calls::{TRACES, observe_public_call, span};
pub use chat::{ChatProof, vet_chat};
pub use claims::{ADDRESS_HEADER, Access, EMBEDDED_HEADER, ORIGIN_HEADER, OutfitPass, ResumeToken, SeatClaims, Ticket};
pub use context::{Context, Service};
pub use errors::{OrTryAgain, try_again};
pub use ids::{random_code, random_id, read_code};
pub use internal::{InternalChannel, internal_router};
pub use keys::{Claims, Keys, same_secret};
pub use listener::{HttpLimits, serve_http};
pub use lock::exclusively;
pub use peers::Peers;
pub use refusals::Refusal;
pub use standing::{FOREVER_MS, check_ban, check_mute};
pub use text::clean_name;
pub use timeouts::Timeouts;

/// How many entries the console gets of a list at a time.
pub const CONSOLE_PAGE: u32 = 100;
