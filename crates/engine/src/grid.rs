//! Small entities, filed by the cell that their middle is in. The grid wraps around, so it has no edge.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wide::i16x8;

use crate::{Rect, Vec2, prefetch};

const MIN_SIDE_CELLS: i32 = 4;
const LANES: usize = 8;
/// Few enough that a bucket is seldom full.
pub(crate) const MARKS_PER_CELL: f32 = 2.7;
const EMPTY: u32 = u32::MAX;

/// A place in steps of two units, which any arena fits in, with the lowest number left over.
type Spot = [i16; 2];
const NO_SPOT: Spot = [i16::MIN; 2];

#[inline]
fn spot(at: Vec2) -> Spot {
    let steps = |along: f32| ((along * 0.5) as i32).clamp(-32_766, 32_766) as i16;
    [steps(at.x), steps(at.y)]
}

/// One line of the processor's cache, laid out so that it tests all eight marks at once.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket {
    x: [i16; LANES],
    y: [i16; LANES],
    index: [u32; LANES],
}

impl Bucket {
    const NEW: Self = Self { x: [NO_SPOT[0]; LANES], y: [NO_SPOT[1]; LANES], index: [EMPTY; LANES] };

    fn lane_of(&self, index: u32) -> Option<usize> {
        let lanes = (0..LANES).fold(0u32, |lanes, lane| lanes | u32::from(self.index[lane] == index) << lane);
        (lanes != 0).then_some(lanes.trailing_zeros() as usize)
    }

    fn set(&mut self, lane: usize, (index, [x, y]): (u32, Spot)) {
        (self.x[lane], self.y[lane], self.index[lane]) = (x, y, index);
    }
}

pub(crate) struct Grid {
    /// In 65,536ths.
    cells_per_step: i32,
    /// A power of two.
    side_cells: i32,
    buckets: Vec<Bucket>,
    /// By slot: the marks that a full bucket has no lane for.
    overflow: FxHashMap<usize, Vec<(u32, Spot)>>,
    count: usize,
    /// The largest radius so far.
    reach: f32,
}

impl Grid {
    pub fn new(cell_side: f32) -> Self {
        let (cells_per_step, buckets) =
            ((65_536.0 * 2.0 / cell_side) as i32, vec![Bucket::NEW; MIN_SIDE_CELLS.pow(2) as usize]);
        Self {
            cells_per_step,
            side_cells: MIN_SIDE_CELLS,
            buckets,
            overflow: FxHashMap::default(),
            count: 0,
            reach: 0.0,
        }
    }

    pub fn insert(&mut self, index: u32, centre: Vec2, radius: f32) {
        self.count += 1;
        if self.count > 2 * self.buckets.len() {
            self.side_cells *= 2;
            let buckets = std::mem::replace(&mut self.buckets, vec![Bucket::NEW; self.side_cells.pow(2) as usize]);
            let marks =
                buckets.iter().flat_map(|old| (0..LANES).map(|lane| (old.index[lane], [old.x[lane], old.y[lane]])));
            let overflow = std::mem::take(&mut self.overflow).into_values().flatten();
            marks.filter(|(index, _)| *index != EMPTY).chain(overflow).for_each(|mark| self.file(mark));
        }
        self.reach = self.reach.max(radius);
        self.file((index, spot(centre)));
    }

    pub fn remove(&mut self, index: u32, centre: Vec2) {
        self.count -= 1;
        let slot = self.slot(self.cell(spot(centre)));
        let (bucket, overflow) = (&mut self.buckets[slot], self.overflow.get_mut(&slot));
        match (bucket.lane_of(index), overflow) {
            (Some(lane), overflow) => bucket.set(lane, overflow.and_then(Vec::pop).unwrap_or((EMPTY, NO_SPOT))),
            (None, Some(marks)) => drop(marks.iter().position(|mark| mark.0 == index).map(|at| marks.swap_remove(at))),
            (None, None) => {}
        }
    }

    pub fn shift(&mut self, index: u32, from: Vec2, to: Vec2, radius: f32) {
        let slot = self.slot(self.cell(spot(from)));
        match self.buckets[slot].lane_of(index).filter(|_| slot == self.slot(self.cell(spot(to)))) {
            Some(lane) => {
                self.reach = self.reach.max(radius);
                self.buckets[slot].set(lane, (index, spot(to)));
            }
            None => {
                self.remove(index, from);
                self.insert(index, to, radius);
            }
        }
    }

    pub fn prefetch_at(&self, centre: Vec2) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.slot(self.cell(spot(centre)))));
    }

    /// Asks the processor for the buckets that a visit will read, so that they arrive together.
    pub fn prefetch(&self, area: Rect) {
        let (_, [columns, rows]) = self.search(area);
        for row in rows {
            for column in columns.clone() {
                prefetch(self.buckets.as_ptr().wrapping_add(self.slot([column, row])));
            }
        }
    }

    /// Visits each mark that overlaps `area` once, and some that are near it.
    #[inline]
    pub fn visit(&self, area: Rect, visit: &mut impl FnMut(u32)) {
        let ([low, high], [columns, rows]) = self.search(area);
        let [left, top, right, bottom] = [low[0] - 1, low[1] - 1, high[0] + 1, high[1] + 1].map(i16x8::splat);
        for row in rows {
            for column in columns.clone() {
                let slot = self.slot([column, row]);
                let bucket = &self.buckets[slot];
                let (x, y) = (i16x8::from_array(bucket.x), i16x8::from_array(bucket.y));
                let mut lanes = (x.simd_gt(left) & right.simd_gt(x) & y.simd_gt(top) & bottom.simd_gt(y)).to_bitmask();
                while lanes != 0 {
                    visit(bucket.index[lanes.trailing_zeros() as usize % LANES]);
                    lanes &= lanes - 1;
                }
                if x.simd_eq(i16x8::splat(NO_SPOT[0])).none() {
                    self.visit_overflow(slot, [low, high], visit);
                }
            }
        }
    }

    #[cold]
    fn visit_overflow(&self, slot: usize, [low, high]: [Spot; 2], visit: &mut impl FnMut(u32)) {
        let inside = |[x, y]: Spot| (low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]);
        self.overflow
            .get(&slot)
            .into_iter()
            .flatten()
            .filter(|(_, at)| inside(*at))
            .for_each(|(index, _)| visit(*index));
    }

    /// The corners between which such marks lie, and the columns and rows that they are in.
    #[inline]
    fn search(&self, area: Rect) -> ([Spot; 2], [Range<i32>; 2]) {
        let Rect { min, max } = area.grown(self.reach);
        let (low, high) = (spot(min), spot(max));
        let ([left, top], [right, bottom]) = (self.cell(low), self.cell(high));
        let span = |first: i32, last: i32| first..(last + 1).min(first + self.side_cells);
        ([low, high], [span(left, right), span(top, bottom)])
    }

    fn file(&mut self, mark: (u32, Spot)) {
        let slot = self.slot(self.cell(mark.1));
        match self.buckets[slot].lane_of(EMPTY) {
            Some(lane) => self.buckets[slot].set(lane, mark),
            None => self.overflow.entry(slot).or_default().push(mark),
        }
    }

    fn cell(&self, spot: Spot) -> [i32; 2] {
        [(i32::from(spot[0]) * self.cells_per_step) >> 16, (i32::from(spot[1]) * self.cells_per_step) >> 16]
    }

    fn slot(&self, [column, row]: [i32; 2]) -> usize {
        let wrap = self.side_cells - 1;
        ((row & wrap) * self.side_cells + (column & wrap)) as usize
    }
}
