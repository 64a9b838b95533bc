//! What the frames in flight carried, so that a lost one can be made good.

use smallvec::SmallVec;

use super::board::ARENA;
use super::debts::Debt;
use super::shown::owed;
use super::viewer::HEARTBEAT_TICKS;
use super::window::Cuts;
use crate::wire::ahead;

/// Older frames are forgotten, which bounds what a stalled client costs.
pub const MAX_IN_FLIGHT: usize = 64;

#[derive(Clone, Copy, Default)]
struct Entry {
    debts: u16,
    tick: u16,
    status_parts: u8,
    cuts: Cuts,
}

/// Plain lists, oldest first. Rings would wander over more of the processor's cache.
#[derive(Default)]
pub struct Ledger {
    /// How many were lost since this was last taken.
    pub lost: u32,
    /// Their cuts, likewise.
    pub lost_cuts: Cuts,
    /// Whether one had the arena's size, likewise.
    pub lost_arena: bool,
    /// How many frames have gone out since any was last settled.
    pub unanswered: u32,
    /// Only its low half is sent. A narrower field would be read along with its neighbour, and wait for a store to that.
    newest: u32,
    frames: SmallVec<Entry, 6>,
    /// Each debt's index, above what was owed.
    pub(super) carried: Vec<u32>,
}

impl Ledger {
    pub fn in_flight(&self) -> usize {
        self.frames.len()
    }

    /// Enters a frame, and returns its number.
    pub fn record(&mut self, tick: u16, carried: &[Debt], status_parts: u8, cuts: Cuts) -> u16 {
        self.carried.extend(carried.iter().map(|debt| debt.index << 8 | u32::from(debt.owed)));
        self.frames.push(Entry { debts: carried.len() as u16, tick, status_parts, cuts });
        self.unanswered = self.unanswered.saturating_add(1);
        self.newest = self.newest.wrapping_add(1);
        self.newest as u16
    }

    /// Settles the frames up to `ack`. What the lost ones carried is owed again.
    pub fn acknowledge(&mut self, ack: u16, missing: u32, debts: &mut Vec<Debt>, status_parts: &mut u8) {
        let Ok(unsettled) = usize::try_from(ahead(self.newest as u16, ack)) else { return };
        let count = self.frames.len().saturating_sub(unsettled);
        self.unanswered = if count > 0 { 0 } else { self.unanswered };
        let is_lost = |at: usize| {
            let behind_ack = (count - 1 - at) as u32;
            behind_ack > 0 && missing.checked_shr(behind_ack - 1).is_none_or(|bits| bits & 1 != 0)
        };
        self.lost += (0..count).filter(|at| is_lost(*at)).count() as u32;
        self.empty_oldest(count, is_lost, debts, status_parts);
        self.frames.drain(..count);
    }

    /// What all the frames in flight carried is owed again, whether they arrive or not.
    pub fn take_back(&mut self, debts: &mut Vec<Debt>, status_parts: &mut u8) {
        self.empty_oldest(self.frames.len(), |_| true, debts, status_parts);
        self.frames.drain(..self.frames.len().saturating_sub(MAX_IN_FLIGHT));
    }

    fn empty_oldest(
        &mut self,
        count: usize,
        is_owed: impl Fn(usize) -> bool,
        debts: &mut Vec<Debt>,
        status_parts: &mut u8,
    ) {
        let mut emptied = 0;
        for (at, frame) in self.frames[..count].iter_mut().map(std::mem::take).enumerate() {
            let carried = &self.carried[emptied..][..frame.debts.into()];
            emptied += carried.len();
            if is_owed(at) {
                self.lost_cuts.add(frame.cuts);
                self.lost_arena |= frame.status_parts & 1 << ARENA != 0;
                // After a missed turn, the viewer's reckoning cannot be trusted to place the next.
                let in_full = |owed: u8| if owed & owed::TURN == 0 { owed } else { owed | owed::MOTION };
                // It counts as owed for long enough that a trail is sent whole.
                let since = frame.tick.wrapping_sub(HEARTBEAT_TICKS as u16);
                debts.extend(carried.iter().map(|debt| Debt { index: debt >> 8, owed: in_full(*debt as u8), since }));
                *status_parts |= frame.status_parts;
            }
        }
        self.carried.drain(..emptied);
    }
}
