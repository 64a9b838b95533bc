use throng_engine::{Descriptor, Entity, EntityId, PlayerId, Rect, World, prefetch};
use throng_proto::v1::Person;

use super::board::Board;
use super::changes::{Change, Changes, NOWHERE};
use super::debts::Debt;
use super::shown::{Shown, owed};
use crate::State;
use crate::wire::frame::MAX_IDS;

/// How far, in world units, an entity may be from where viewers compute it before they are told.
pub const DRIFT_LIMIT: f32 = 2.0;
/// A mover comes into view this long before it could be seen, to cover the wait and the trip.
const LEAD_SECONDS: f32 = 0.15;
/// How far a mover goes before its anchor is moved.
const ANCHOR_SLACK: f32 = 16.0;
/// A change this near a camera goes out on its own tick, and so does one whose edge is within the second.
pub(super) const FIGHTING_RANGE: f32 = 200.0;
const FIGHTING_CLEARANCE: f32 = 170.0;

static UNKNOWN_KIND: State = State { diameter: 0, effects: 0, values: [0; 4], aim: 0, trail_length: None, data: None };

/// What clients are told when they are welcomed, and need in order to read records.
#[derive(PartialEq)]
pub struct Conventions {
    pub step: f32,
    pub stock_kind: u8,
    plain_states: Vec<State>,
}

impl Conventions {
    fn new(descriptor: &Descriptor, world: &World) -> Self {
        let finest = descriptor.arena.max_side.0.max(2.0 * world.arena().max.x) / f32::from(u16::MAX - 1);
        let commonest =
            descriptor.kinds.iter().enumerate().max_by(|(_, a), (_, b)| a.per_player.total_cmp(&b.per_player));
        Self {
            // A power of two, so that coordinates are exact in every language.
            step: ((finest * 2.0).ceil() as u32).next_power_of_two() as f32 / 2.0,
            stock_kind: commonest.map_or(0, |(kind, _)| kind as u8),
            plain_states: descriptor.kinds.iter().map(|kind| State::plain(kind.radius)).collect(),
        }
    }

    pub fn stock_radius(&self) -> f32 {
        self.plain(self.stock_kind).radius()
    }

    /// The state that a record without one stands for.
    pub fn plain(&self, kind: u8) -> &State {
        self.plain_states.get(usize::from(kind)).unwrap_or(&UNKNOWN_KIND)
    }
}

/// A world as its viewers know it, and what changed in the last tick.
///
/// A viewer knows of exactly the entities whose anchors overlap its window, so it needs no list of them.
pub struct Scene {
    pub(super) conventions: Conventions,
    /// By entity index.
    pub(super) shown: Vec<Shown>,
    /// The furthest that any anchor reaches beyond its entity.
    pub(super) anchor_reach: f32,
    /// Whether any entity has ever had a trail.
    pub(super) has_trails: bool,
    pub(super) changes: Changes,
    pub(super) board: Board,
    touched: Vec<u32>,
}

impl Scene {
    pub fn new(descriptor: &Descriptor, world: &World) -> Self {
        let (shown, anchor_reach, has_trails, changes, board, touched) = Default::default();
        let conventions = Conventions::new(descriptor, world);
        let mut scene = Self { conventions, shown, anchor_reach, has_trails, changes, board, touched };
        world.entities().for_each(|(id, _)| scene.follow(world, id.index()));
        scene.changes = Changes::default();
        scene
    }

    /// World units in one step of a record's coordinates.
    pub fn coordinate_step(&self) -> f32 {
        self.conventions.step
    }

    pub fn stock_kind(&self) -> u8 {
        self.conventions.stock_kind
    }

    /// Whether clients that were welcomed to one would read the other's records alike.
    pub fn is_like(&self, other: &Self) -> bool {
        self.conventions == other.conventions
    }

    pub(super) fn prefetch(&self, debts: &[Debt]) {
        debts.iter().for_each(|debt| prefetch(self.shown.as_ptr().wrapping_add(debt.index as usize)));
    }

    /// Takes in a tick. Every viewer must then be updated, before the next.
    pub fn update(&mut self, world: &mut World) {
        let mut touched = std::mem::take(&mut self.touched);
        world.take_touched(&mut touched);
        self.changes.clear();
        for (at, index) in touched.iter().enumerate() {
            touched.get(at + 8).inspect(|later| prefetch(self.shown.as_ptr().wrapping_add(**later as usize)));
            if let Some(soon) = touched.get(at + 4).and_then(|soon| self.shown.get(*soon as usize)) {
                world.prefetch(soon.id);
                soon.prefetch_detail();
            }
            self.follow(world, *index);
        }
        self.changes.sort(world.arena());
        self.touched = touched;
        let knock_outs = world.take_knock_outs();
        self.board.update(world, &knock_outs);
    }

    fn follow(&mut self, world: &World, index: u32) {
        let slot = index as usize;
        if slot >= self.shown.len() {
            assert!(slot < MAX_IDS, "the rules made more entities than frames can name");
            self.shown.resize_with(slot + 1, Shown::default);
        }
        let shown = &mut self.shown[slot];
        let before = shown.anchor;
        let (owed, after, radius) = match world.entity_at(index) {
            None if std::mem::take(&mut shown.id) == EntityId::default() => return,
            None => (owed::PRESENCE, NOWHERE, 0.0),
            Some((id, entity)) => {
                self.has_trails |= entity.trail.is_some();
                let new = shown.id != id;
                if new {
                    *shown = Shown::new(id, entity, world);
                }
                let owed = shown.follow(entity, world, &self.conventions);
                let after = match shown.spot {
                    // Exactly as viewers have it, so that a cut drops just what has left the window.
                    Some(spot) => Rect::square(spot.position(), self.conventions.stock_radius()),
                    None => anchor(before, entity, &mut self.anchor_reach),
                };
                (if new { owed::PRESENCE } else { owed }, after, entity.radius)
            }
        };
        shown.anchor = after;
        if owed != 0 || after != before {
            let (position, fighting_range) =
                (shown.position(self.conventions.step), FIGHTING_RANGE.max(FIGHTING_CLEARANCE + radius));
            self.changes.add(Change { debt: index << 8 | u32::from(owed), before, after, position, fighting_range });
        }
    }
}

/// The present anchor while it still suits the entity, or a new one.
fn anchor(present: Rect, entity: &Entity, reach: &mut f32) -> Rect {
    if entity.speed == 0.0 {
        return entity.bounds();
    }
    let lead = entity.speed.abs() * LEAD_SECONDS;
    *reach = reach.max(lead + 2.0 * ANCHOR_SLACK + 1.0);
    let needed = entity.bounds().grown(lead);
    let suits = present.encloses(needed) && needed.grown(2.0 * ANCHOR_SLACK).encloses(present);
    if suits { present } else { needed.grown(ANCHOR_SLACK) }
}

pub fn person(world: &World, id: PlayerId) -> Option<Person> {
    world.player(id).map(|player| Person {
        player: id.index(),
        name: player.name.clone(),
        bot: player.bot,
        team: player.team.into(),
    })
}
