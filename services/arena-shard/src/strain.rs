use std::time::Duration;

use throng_transport::TICK;

/// Shares of a tick: how far into theirs the recent ones ended, for thinning to start and to stop.
const STRAINED: f32 = 0.8;
const RELIEVED: f32 = 0.5;
/// It takes a quarter of a second of slow ticks to count, and not one alone.
const SMOOTHING: f32 = 0.1;
const MOST_TICKS_COUNTED: f32 = 3.0;

/// Whether a room's ticks keep ending late.
#[derive(Default)]
pub struct Strain {
    share: f32,
    high: bool,
    /// How far the last tick ran into the next one's time.
    overrun: Duration,
}

impl Strain {
    pub fn is_high(&self) -> bool {
        self.high
    }

    /// A pause counts once, and not again in each tick that catches up: thinning would only add to what it cost.
    pub fn note_tick(&mut self, late: Duration, took: Duration) {
        let own_time = late.saturating_sub(self.overrun) + took;
        self.overrun = (late + took).saturating_sub(TICK);
        self.share += (own_time.div_duration_f32(TICK).min(MOST_TICKS_COUNTED) - self.share) * SMOOTHING;
        self.high = self.share > if self.high { RELIEVED } else { STRAINED };
    }
}
