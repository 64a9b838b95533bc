//! On a link that loses frames, repeats what has just moved in or near fighting range. The first frame to get
//! through then sets it right, a round trip sooner than a repair would.

use throng_engine::{TICKS_PER_SECOND, Tick, Vec2};

use super::debts::Debt;
use super::scene::FIGHTING_RANGE;
use super::shown::owed;
use crate::Scene;

/// How long a link counts as lossy after it has lost a frame.
const WARY_TICKS: Tick = 20 * TICKS_PER_SECOND;
/// Longer than most bursts of loss.
const ECHO_TICKS: u16 = 8;
/// Whoever is this near may be in fighting range before a burst of loss is over.
const ECHO_RANGE: f32 = 1.5 * FIGHTING_RANGE;
/// In a crush, only the nearest are repeated.
const MAX_ECHOES: usize = 36;
/// More than this many in full would starve the rest of the view, so they go as turns while frames get through.
const FEW_ECHOES: usize = 8;
/// A player who steers acknowledges sooner than this, so the link may be in a burst of loss.
const UNANSWERED_FRAMES: u32 = 4;

#[derive(Default)]
pub struct Echo {
    wary_until: Tick,
    /// Each with its distance.
    recent: Vec<(f32, Debt)>,
}

impl Echo {
    pub fn note_loss(&mut self, now: Tick) {
        self.wary_until = now + WARY_TICKS;
    }

    /// Takes in this tick's changes, and returns whether the repeats are urgent.
    pub fn follow(&mut self, fresh: &[Debt], scene: &Scene, camera: Vec2, now: Tick) -> bool {
        if now >= self.wary_until {
            self.recent.clear();
            return false;
        }
        let age = |debt: &Debt| (now as u16).wrapping_sub(debt.since);
        let away = |debt: &Debt| scene.shown[debt.index as usize].position(scene.coordinate_step()).distance(camera);
        self.recent.retain(|(_, debt)| age(debt) <= ECHO_TICKS);
        self.recent.iter_mut().for_each(|(distance, debt)| *distance = away(debt));
        // The player's own avatar is at the camera, and is predicted.
        let urgent = self.recent.iter().any(|(distance, _)| *distance > 4.0);

        let moved = fresh.iter().filter(|debt| debt.owed & (owed::TURN | owed::MOTION) != 0);
        self.recent.extend(moved.map(|debt| (away(debt), *debt)).filter(|(distance, _)| *distance <= ECHO_RANGE));
        self.recent.sort_unstable_by_key(|(distance, debt)| (distance.to_bits(), debt.index, age(debt)));
        self.recent.dedup_by_key(|(_, debt)| debt.index);
        self.recent.truncate(MAX_ECHOES);
        urgent
    }

    /// A viewer who has missed many turns would misplace the next, so they go in full where that can be afforded.
    pub fn repeats(&self, unanswered_frames: u32, now: Tick) -> impl Iterator<Item = Debt> {
        let in_full = self.recent.len() <= FEW_ECHOES || unanswered_frames >= UNANSWERED_FRAMES;
        let owed = if in_full { owed::MOTION } else { owed::TURN };
        self.recent.iter().map(move |(_, debt)| Debt { owed, since: now as u16, ..*debt })
    }
}
