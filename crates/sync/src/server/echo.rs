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
/// In a crush, frames are frequent and full already.
const MAX_ECHOES: usize = 8;

#[derive(Default)]
pub struct Echo {
    wary_until: Tick,
    recent: Vec<Debt>,
}

impl Echo {
    pub fn note_loss(&mut self, now: Tick) {
        self.wary_until = now + WARY_TICKS;
    }

    /// Takes in this tick's changes, adds the repeats to `debts`, and returns whether there were any.
    pub fn repeat(&mut self, fresh: &[Debt], scene: &Scene, camera: Vec2, now: Tick, debts: &mut Vec<Debt>) -> bool {
        if now >= self.wary_until {
            return false;
        }
        self.recent.retain(|debt| (now as u16).wrapping_sub(debt.since) <= ECHO_TICKS);
        debts.extend(self.recent.iter().map(|debt| Debt { owed: owed::MOTION, since: now as u16, ..*debt }));
        let repeated = !self.recent.is_empty();
        for debt in fresh.iter().filter(|debt| debt.owed & (owed::TURN | owed::MOTION) != 0) {
            let position = scene.shown[debt.index as usize].position(scene.coordinate_step());
            self.recent.retain(|earlier| earlier.index != debt.index);
            // The player's own avatar is at the camera, and is predicted.
            if self.recent.len() < MAX_ECHOES
                && position.is_within(ECHO_RANGE, camera)
                && !position.is_within(4.0, camera)
            {
                self.recent.push(*debt);
            }
        }
        repeated
    }
}
