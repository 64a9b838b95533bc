use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::effects::Effects;
use crate::index::Index;
use crate::movement::visit_players;
use crate::slots::Slots;
use crate::timers::{Alarm, Alarms};
use crate::{Descriptor, Ending, Entity, EntityId, KnockOut, Player, PlayerId, Random, Rect, Round, Tick, Timer, Vec2};

/// What fits in a frame, with the rest of an entity's record.
const MAX_DATA_BYTES: usize = 900;

/// The answer to a query, in the order of the ids.
pub type Found = SmallVec<EntityId, 8>;

/// The part of a world that is saved. The rest of a [`World`] is derived from it, or lasts one tick.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorldState {
    pub(crate) now: Tick,
    pub(crate) arena: Rect,
    /// How many of each kind are stocked.
    pub(crate) stock: BTreeMap<u8, u32>,
    random: Random,
    pub(crate) entities: Slots<Entity>,
    pub(crate) players: Slots<Player>,
    pub(crate) effects: Effects,
    pub(crate) alarms: Alarms,
    pub(crate) spectators: usize,
    pub(crate) round: Option<Round>,
}

/// Entities, players, effects, timers and random numbers.
pub struct World {
    pub(crate) state: WorldState,
    pub(crate) descriptor: Arc<Descriptor>,
    pub(crate) index: Index,
    /// Indices of entities that were spawned, edited or removed since `take_touched`.
    pub(crate) touched: Vec<u32>,
    pub(crate) outbox: Vec<(Option<PlayerId>, String)>,
    pub(crate) endings: Vec<Ending>,
    pub(crate) knock_outs: Vec<KnockOut>,
    pub(crate) due: Vec<Timer>,
    /// Its arena is another world's, and not its own to tend.
    mirroring: bool,
}

impl World {
    pub fn now(&self) -> Tick {
        self.state.now
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.state.random
    }

    /// A square around the origin. Entities are kept inside it.
    pub fn arena(&self) -> Rect {
        self.state.arena
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.state.entities.get(id)
    }

    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.state.entities.iter()
    }

    /// The entities of one kind. It is a list, so the world can change in a loop over it.
    pub fn all(&self, kind: u8) -> Vec<EntityId> {
        self.entities().filter(|(_, entity)| entity.kind == kind).map(|(id, _)| id).collect()
    }

    /// An entity with its kind's radius, ready to spawn.
    pub fn make(&self, kind: u8, position: Vec2) -> Entity {
        Entity::new(kind, position, self.descriptor.kinds.get(usize::from(kind)).map_or(0.0, |kind| kind.radius))
    }

    /// Spawns an entity that is removed after `ticks`, if it lasts that long.
    pub fn spawn_for(&mut self, ticks: Tick, entity: Entity) -> EntityId {
        let id = self.spawn(entity);
        self.set_alarm(ticks, Alarm::Expires(id));
        id
    }

    pub fn spawn(&mut self, entity: Entity) -> EntityId {
        let kind = entity.kind;
        if entity.stocked {
            *self.state.stock.entry(kind).or_default() += 1;
        }
        let id = self.state.entities.insert(entity, self.state.now);
        let effects = self.state.effects.kinds_on(id, kind);
        self.edit(id, |entity| entity.effects = effects);
        id
    }

    /// Changes an entity, if it still exists, and keeps it inside the arena.
    pub fn edit(&mut self, id: EntityId, change: impl FnOnce(&mut Entity)) {
        let Some(entity) = self.state.entities.get_mut(id) else { return };
        change(entity);
        assert!(
            entity.position.is_finite() && entity.shove.is_finite() && (entity.radius + entity.speed).is_finite(),
            "the rules gave an entity a number that is not finite: {entity:?}"
        );
        let fits = entity.data.as_ref().is_none_or(|data| data.len() <= MAX_DATA_BYTES && entity.trail.is_none());
        assert!(fits, "the rules gave an entity more data than fits in a frame");
        entity.position = self.state.arena.confine(entity.position, entity.radius);
        self.index.update(id, entity);
        self.touched.push(id.index());
    }

    pub fn remove(&mut self, id: EntityId) -> Option<Entity> {
        let entity = self.state.entities.remove(id, self.state.now)?;
        self.state.effects.forget(id);
        self.state.stock.entry(entity.kind).and_modify(|stock| *stock = stock.saturating_sub(entity.stocked.into()));
        self.index.remove(id);
        self.touched.push(id.index());
        Some(entity)
    }

    /// The entities whose bounds overlap `area`.
    pub fn overlapping(&self, area: Rect) -> Found {
        self.find(area, |entity| entity.bounds().overlaps(area))
    }

    pub(crate) fn find(&self, area: Rect, wanted: impl Fn(&Entity) -> bool) -> Found {
        let mut found = Found::new();
        self.index.candidates(area, 0.0, |index| {
            found.extend(self.entity_at(index).filter(|(_, entity)| wanted(entity)).map(|(id, _)| id));
        });
        found.sort_unstable();
        found
    }
}

/// What the room and its viewers do with a world. Rules have no need of these.
impl World {
    pub fn new(seed: u64, descriptor: Arc<Descriptor>) -> Self {
        let mut world = Self::restore(WorldState { random: Random::new(seed), ..WorldState::default() }, descriptor);
        world.grow_arena();
        world
    }

    pub fn restore(state: WorldState, descriptor: Arc<Descriptor>) -> Self {
        let (index, (touched, outbox, endings, knock_outs, due)) =
            (Index::of(&state.entities, &descriptor), Default::default());
        Self { state, descriptor, index, touched, outbox, endings, knock_outs, due, mirroring: false }
    }

    /// Takes new settings into account.
    pub fn redescribe(&mut self, descriptor: Arc<Descriptor>) {
        self.descriptor = descriptor;
    }

    /// Shows `other` to this world's own players, whose ids must all be above those in `other`.
    pub fn mirror(&mut self, other: &Self) {
        let indices = 0..self.state.entities.indices().max(other.state.entities.indices());
        self.touched.extend(indices);
        (self.state.entities, self.state.arena) = (other.state.entities.clone(), other.state.arena);
        self.state.players.overlay(&other.state.players);
        (self.index, self.mirroring) = (Index::of(&self.state.entities, &self.descriptor), true);
    }

    pub fn state(&self) -> &WorldState {
        &self.state
    }

    /// Runs one tick: timers, steering and motion, and then the rules.
    pub fn step(&mut self, rules: impl FnOnce(&mut Self)) {
        self.state.now += 1;
        self.ring_alarms();
        self.steer();
        self.advance_movers();
        rules(self);
        if !self.mirroring {
            self.tend_arena();
        }
        visit_players(&mut self.state.players, &mut self.state.entities, |player, avatar| {
            player.actions.clear();
            player.inbox.clear();
            if let Some((id, avatar)) = avatar {
                player.camera = avatar.position;
                player.trace.note(id, avatar.position);
            }
        });
        self.move_followers();
    }

    /// Asks the processor for an entity that will soon be read.
    pub fn prefetch(&self, id: EntityId) {
        self.state.entities.prefetch(id);
    }

    pub fn prefetch_player(&self, id: PlayerId) {
        self.state.players.prefetch(id);
    }

    /// Asks the processor for what [`Self::visit_near`] will soon read.
    pub fn prefetch_near(&self, area: Rect, mover_margin: f32) {
        self.index.prefetch(area, mover_margin);
    }

    pub fn entity_at(&self, index: u32) -> Option<(EntityId, &Entity)> {
        self.state.entities.at(index)
    }

    /// The indices, with repeats, of all entities that may have changed since the last call.
    pub fn take_touched(&mut self, into: &mut Vec<u32>) {
        into.clear();
        std::mem::swap(into, &mut self.touched);
        into.extend(self.index.movers.iter().map(|id| id.index()));
    }

    /// Visits the index of every entity whose bounds overlap `area` or, if it has ever moved, come within
    /// `mover_margin` of it. It may visit others too, and the order is not fixed.
    pub fn visit_near(&self, area: Rect, mover_margin: f32, visit: impl FnMut(u32)) {
        self.index.candidates(area, mover_margin, visit);
    }
}
