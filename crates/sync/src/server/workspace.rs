//! What all the viewers of a room share.

use super::debts::Debt;
use crate::wire::frame::FrameWriter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    #[default]
    AsNeeded,
    EveryTick,
    /// Only what happens to the player is urgent, and the rest waits longer.
    Thinned,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameCounts {
    pub sent: u32,
    pub lost: u32,
}

#[derive(Default)]
pub struct Workspace {
    pub pace: Pace,
    pub counts: FrameCounts,
    pub(super) frame: FrameWriter,
    pub(super) bytes: Vec<u8>,
    /// One viewer's debts of this tick.
    pub(super) fresh: Vec<Debt>,
    /// What may have crossed the edge of its window, as that moved.
    pub(super) crossing: Vec<Debt>,
    /// For merging debts, and for ranking them.
    pub(super) places: Vec<u32>,
    pub(super) ranked: Vec<(u32, Debt)>,
}
