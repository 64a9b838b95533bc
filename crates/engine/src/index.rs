//! Finds entities by place.
//!
//! Large entities, and those with trails, are in an R-tree. The rest are in two grids, which answer
//! several times as fast. Answers are candidates in no order: the world filters and sorts them, so that
//! the shape of the index, which is not saved, never shows.

use std::ops::ControlFlow;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::grid::{Grid, MARKS_PER_CELL};
use crate::slots::Slots;
use crate::{Descriptor, Entity, EntityId, Rect, TICKS_PER_SECOND, Vec2, prefetch};

/// The largest radius in a grid, for what has never moved and for what has.
const MAX_GRID_RADIUS: [f32; 2] = [32.0, 100.0];
/// In the tree, a mover's box allows for this many ticks of travel.
const PADDING_TICKS: f32 = 12.0;
const PADDING_UNITS: f32 = 8.0;

type Leaf = GeomWithData<Rectangle<[f32; 2]>, u32>;

#[derive(Clone, Copy, Default)]
enum Filing {
    #[default]
    Absent,
    Grid {
        centre: Vec2,
        mover: bool,
    },
    Tree {
        bounds: Rect,
        mover: bool,
    },
}

pub(crate) struct Index {
    /// By whether they have ever moved.
    grids: [Grid; 2],
    tree: RTree<Leaf>,
    filings: Vec<Filing>,
    /// Every entity that has moved, and some that have since been removed.
    pub movers: Vec<EntityId>,
}

fn leaf(index: u32, bounds: Rect) -> Leaf {
    Leaf::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), index)
}

fn padded(entity: &Entity) -> Rect {
    entity.bounds().grown(PADDING_UNITS + entity.speed.abs() * PADDING_TICKS / TICKS_PER_SECOND as f32)
}

impl Index {
    pub fn of(entities: &Slots<Entity>, descriptor: &Descriptor) -> Self {
        let stock: f32 = descriptor.kinds.iter().map(|kind| kind.per_player).sum();
        let cell_side =
            |per_player: f32| (descriptor.arena.spacing.0 * (MARKS_PER_CELL / per_player).sqrt()).clamp(32.0, 640.0);
        let (grids, (tree, filings, movers)) = ([stock, 1.0].map(cell_side).map(Grid::new), Default::default());
        let mut index = Self { grids, tree, filings, movers };
        entities.iter().for_each(|(id, entity)| index.update(id, entity));
        index
    }

    /// Files an entity that is new, or has changed.
    pub fn update(&mut self, id: EntityId, entity: &Entity) {
        self.file(id, entity, entity.is_moving());
    }

    /// Counts it among the movers even while it is at rest, since others may see it where it was.
    pub fn update_avatar(&mut self, id: EntityId, entity: &Entity) {
        self.file(id, entity, true);
    }

    fn file(&mut self, id: EntityId, entity: &Entity, moves: bool) {
        let (index, before) = (id.index(), *self.filing(id));
        let was_mover = matches!(before, Filing::Grid { mover: true, .. } | Filing::Tree { mover: true, .. });
        let mover = was_mover || moves;
        let small = entity.trail.is_none() && entity.radius <= MAX_GRID_RADIUS[usize::from(mover)];
        if mover && !was_mover {
            self.movers.push(id);
        }
        match before {
            Filing::Tree { bounds, .. } if !small && mover == was_mover && bounds.encloses(entity.bounds()) => return,
            Filing::Grid { centre, .. } if small && mover == was_mover => {
                self.grids[usize::from(mover)].shift(index, centre, entity.position, entity.radius);
            }
            _ if small => {
                self.remove(id);
                self.grids[usize::from(mover)].insert(index, entity.position, entity.radius);
            }
            _ => {
                self.remove(id);
                let bounds = if mover { padded(entity) } else { entity.bounds() };
                self.tree.insert(leaf(index, bounds));
                return *self.filing(id) = Filing::Tree { bounds, mover };
            }
        }
        *self.filing(id) = Filing::Grid { centre: entity.position, mover };
    }

    pub fn remove(&mut self, id: EntityId) {
        match std::mem::take(self.filing(id)) {
            Filing::Absent => {}
            Filing::Grid { centre, mover } => self.grids[usize::from(mover)].remove(id.index(), centre),
            Filing::Tree { bounds, .. } => drop(self.tree.remove(&leaf(id.index(), bounds))),
        }
    }

    /// Asks the processor for what an update of this mover reads.
    pub fn prefetch_filing(&self, id: EntityId, position: Vec2) {
        prefetch(self.filings.as_ptr().wrapping_add(id.index() as usize));
        self.grids[1].prefetch_at(position);
    }

    pub fn prefetch(&self, area: Rect, mover_margin: f32) {
        self.grids[0].prefetch(area);
        self.grids[1].prefetch(area.grown(mover_margin));
    }

    /// Visits the indices of all entities in `area`, and of those within `mover_margin` of it that have ever moved.
    pub fn candidates(&self, area: Rect, mover_margin: f32, mut visit: impl FnMut(u32)) {
        let wider = area.grown(mover_margin);
        self.grids[0].visit(area, &mut visit);
        self.grids[1].visit(wider, &mut visit);
        if self.tree.size() > 0 {
            let wider = AABB::from_corners(wider.min.into(), wider.max.into());
            let _: ControlFlow<()> = self.tree.locate_in_envelope_intersecting_int(wider, |leaf| {
                visit(leaf.data);
                ControlFlow::Continue(())
            });
        }
    }

    fn filing(&mut self, id: EntityId) -> &mut Filing {
        let index = id.index() as usize;
        if index >= self.filings.len() {
            self.filings.resize(index + 1, Filing::Absent);
        }
        &mut self.filings[index]
    }
}
