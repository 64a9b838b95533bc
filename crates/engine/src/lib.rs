//! The world that games are played in, and the [`Game`] trait that gives it rules.
//!
//! Nothing here touches a socket or a clock. Settings, a seed and the ordered inputs give the same
//! world on every machine, so rules must not use the time, hash-map order or `f32::sin`.

mod arena;
mod collision;
mod descriptor;
mod effects;
mod entity;
mod following;
mod game;
mod geometry;
mod grid;
mod index;
mod input;
mod messages;
mod movement;
mod player;
mod prefetch;
mod profanity;
mod random;
mod range;
mod record;
mod rewind;
mod round;
mod slots;
mod tiles;
mod timers;
mod trail;
mod world;

pub use arena::{ArenaSize, STOCK_LATTICE};
pub use descriptor::{Descriptor, EffectKind, EntityKind, Look, Movement, Shape};
pub use effects::{Change, Effect, RunningEffect, Stat, Target};
pub use entity::{Entity, EntityId, Motion, Values};
pub use game::{Decision, Game, Sight};
pub use geometry::{Angle, Rect, Vec2};
pub use input::{Action, Controls};
pub use movement::{push_out, turn};
pub use player::{Ending, KnockOut, Player, PlayerId};
pub use prefetch::{prefetch, prefetch_bytes};
pub use profanity::is_rude;
pub use random::Random;
pub use range::{Count, Number};
pub use record::MAX_RECORD_BYTES;
pub use rewind::Trace;
pub use round::{Phase, Round, Rounds};
pub use slots::Id;
pub use tiles::{Cell, Grid, Tiles};
pub use timers::Timer;
pub use trail::Trail;
pub use world::{Found, World, WorldState};

pub const TICKS_PER_SECOND: u32 = 30;

/// A count of ticks since the world began; 32 bits last four years.
pub type Tick = u32;

/// The whole number of ticks nearest to `seconds`.
pub fn ticks(seconds: f32) -> Tick {
    (seconds * TICKS_PER_SECOND as f32).round() as Tick
}

/// Lets saved forms leave out what is at its default.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
