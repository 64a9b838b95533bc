use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::{Angle, Rect, Vec2};

/// Seeded random numbers that are saved with the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(Pcg32);

impl Default for Random {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.random::<f32>()
    }

    /// From 0 to `limit - 1`, or 0 if `limit` is.
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.random_range(0..limit.max(1))
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.random::<f32>() < probability
    }

    pub fn angle(&mut self) -> Angle {
        Angle(self.0.random())
    }

    pub fn point_in(&mut self, area: Rect) -> Vec2 {
        Vec2::new(self.between(area.min.x, area.max.x), self.between(area.min.y, area.max.y))
    }
}
