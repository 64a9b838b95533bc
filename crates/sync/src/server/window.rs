//! The part of the world that a viewer knows: its view and a margin, which follows the camera in steps.

use throng_engine::{Rect, STOCK_LATTICE, Vec2};

use super::changes::NOWHERE;
use crate::Cut;

/// The window always reaches this much travel beyond the view, since a predicted camera runs ahead.
const MARGIN_SECONDS: f32 = 0.22;
const MIN_MARGIN: f32 = 44.0;
/// How far the camera goes before the window follows.
const SLACK: f32 = 32.0;

/// For each side, the innermost line that the window has drawn back to.
#[derive(Clone, Copy, PartialEq)]
pub struct Cuts([i16; 4]);

impl Default for Cuts {
    fn default() -> Self {
        Self([i16::MIN; 4])
    }
}

impl Cuts {
    pub fn add(&mut self, more: Self) {
        self.0 = std::array::from_fn(|side| self.0[side].max(more.0[side]));
    }

    pub fn iter(self) -> impl Iterator<Item = Cut> {
        (0..4).map(move |side| Cut { side, line: self.0[side] }).filter(|cut| cut.line != i16::MIN)
    }
}

/// How far out a viewer may still hold stock, on each side. What lies behind is off the screen, so it
/// is cut only once there is much of it, or just before the window goes back there.
#[derive(Default)]
pub struct Wake(Option<[i16; 4]>);

impl Wake {
    /// In steps of the lattice.
    const MAX_LENGTH: i16 = 20;

    pub fn follow(&mut self, old: Rect, new: Rect, stock_radius: f32) -> Cuts {
        // Rounded up, so that a cut drops exactly what does not overlap the window.
        let line = |edge: f32| {
            let half_units = (2.0 * (edge - stock_radius)) as i32;
            let steps = half_units.saturating_neg().div_euclid(2 * STOCK_LATTICE as i32);
            (-steps).clamp((-Cut::LIMIT).into(), Cut::LIMIT.into()) as i16
        };
        let lines = |Rect { min, max }| [line(min.x), line(min.y), line(-max.x), line(-max.y)];
        let (old, new, mut cuts) = (lines(old), lines(new), Cuts::default());
        let Some(held) = &mut self.0 else {
            self.0 = Some(new);
            return cuts;
        };
        for side in 0..4 {
            if new[side] < old[side] || new[side] - held[side] >= Self::MAX_LENGTH {
                let line = old[side].max(new[side]);
                cuts.0[side] = if held[side] < line { line } else { i16::MIN };
                held[side] = new[side];
            }
        }
        cuts
    }
}

/// The window, moved along one axis or both if it no longer fits the view. Its edges are whole numbers.
pub fn follow(old: Rect, view: Rect, speed: f32) -> Rect {
    let (fresh, mut new) = (view.grown(MIN_MARGIN.max(speed * MARGIN_SECONDS) + SLACK), old);
    let whole = |edge: f32| edge as i32 as f32;
    let fits = |old: f32, fresh: f32| (old - fresh).abs() <= SLACK;
    if !(fits(old.min.x, fresh.min.x) && fits(old.max.x, fresh.max.x)) {
        (new.min.x, new.max.x) = (whole(fresh.min.x), whole(fresh.max.x));
    }
    if !(fits(old.min.y, fresh.min.y) && fits(old.max.y, fresh.max.y)) {
        (new.min.y, new.max.y) = (whole(fresh.min.y), whole(fresh.max.y));
    }
    new
}

/// Visits rectangles that between them cover all that is in one window and not in the other.
pub fn for_each_difference(old: Rect, new: Rect, mut visit: impl FnMut(Rect)) {
    if old == new {
        return;
    }
    if !old.overlaps(new) {
        return [old, new].into_iter().filter(|window| *window != NOWHERE).for_each(visit);
    }
    let Rect { min, max } = old.union(new);
    for (a, b) in [(old.min.x, new.min.x), (old.max.x, new.max.x)].into_iter().filter(|(a, b)| a != b) {
        visit(Rect { min: Vec2::new(a.min(b), min.y), max: Vec2::new(a.max(b), max.y) });
    }
    for (a, b) in [(old.min.y, new.min.y), (old.max.y, new.max.y)].into_iter().filter(|(a, b)| a != b) {
        visit(Rect { min: Vec2::new(min.x, a.min(b)), max: Vec2::new(max.x, a.max(b)) });
    }
}
