//! Where services keep things: a small coordination [`Store`] (Redis or memory), the [`Directory`] of
//! processes and rooms that is written once above it, and the [`Database`] (PostgreSQL or SQLite).

mod backup;
pub mod batch;
mod database;
mod departures;
mod directory;
mod json;
mod memory;
mod redis_store;
mod store;

use std::time::{SystemTime, UNIX_EPOCH};

pub use backup::{copy_sqlite, is_sound_sqlite};
pub use database::Database;
pub use departures::Departures;
pub use directory::{Directory, next_epoch};
pub use json::{from_json, to_json};
pub use memory::MemoryStore;
pub use redis_store::RedisStore;
pub use store::{Store, StoreError, Transaction};

pub const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// Unix time on this machine.
pub fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
