//! Temporary changes to an entity's numbers.
//!
//! Priorities apply from the lowest up. Within one, flat changes add up and apply first, and then
//! percentages add up and apply: two 10% effects give 1.2, not 1.21.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::timers::Alarm;
use crate::{Entity, EntityId, Tick, World};

/// A number that effects can change. Games name their own from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stat(pub u8);

impl Stat {
    /// An avatar's speed, which the world applies by itself.
    pub const SPEED: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Flat(f32),
    Percent(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// An index into [`Descriptor::effects`](crate::Descriptor::effects), below 32.
    pub kind: u8,
    pub stat: Stat,
    pub change: Change,
    pub priority: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Target {
    Entity(EntityId),
    /// Every entity of a kind, later ones too.
    Kind(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunningEffect {
    pub effect: Effect,
    pub start: Tick,
    pub end: Tick,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Effects(BTreeMap<Target, Vec<RunningEffect>>);

impl Effects {
    fn on(&self, id: EntityId, kind: u8) -> impl Iterator<Item = &RunningEffect> {
        [Target::Entity(id), Target::Kind(kind)].into_iter().filter_map(|target| self.0.get(&target)).flatten()
    }

    pub fn kinds_on(&self, id: EntityId, kind: u8) -> u32 {
        self.on(id, kind).fold(0, |kinds, running| kinds | 1 << running.effect.kind)
    }

    pub fn forget(&mut self, id: EntityId) {
        self.0.remove(&Target::Entity(id));
    }

    pub fn apply(&self, id: EntityId, entity: &Entity, stat: Stat, base: f32) -> f32 {
        if entity.effects == 0 {
            return base;
        }
        let mut effects: SmallVec<Effect, 8> =
            self.on(id, entity.kind).map(|running| running.effect).filter(|effect| effect.stat == stat).collect();
        effects.sort_by_key(|effect| effect.priority);
        effects.chunk_by(|a, b| a.priority == b.priority).fold(base, |value, level| {
            let (flat, percent) = level.iter().fold((0.0, 100.0), |(flat, percent), effect| match effect.change {
                Change::Flat(more) => (flat + more, percent),
                Change::Percent(more) => (flat, percent + more),
            });
            (value + flat) * f32::max(percent, 0.0) / 100.0
        })
    }
}

impl World {
    /// Stacks an effect on the target for `ticks` ticks.
    pub fn add_effect(&mut self, target: Target, effect: Effect, ticks: Tick) {
        assert!(effect.kind < 32, "a game has at most 32 kinds of effect");
        if ticks == 0 || matches!(target, Target::Entity(id) if self.entity(id).is_none()) {
            return;
        }
        let running =
            RunningEffect { effect, start: self.now(), end: self.set_alarm(ticks, Alarm::EffectEnds(target)) };
        self.state.effects.0.entry(target).or_default().push(running);
        self.show_effects(target);
    }

    /// Ends the target's effects of one kind.
    pub fn remove_effect(&mut self, target: Target, kind: u8) {
        self.keep_effects(target, |running| running.effect.kind != kind);
    }

    /// `base` as changed by the entity's effects on `stat`.
    pub fn stat(&self, id: EntityId, stat: Stat, base: f32) -> f32 {
        self.entity(id).map_or(base, |entity| self.state.effects.apply(id, entity, stat, base))
    }

    pub fn effects_on(&self, id: EntityId) -> impl Iterator<Item = &RunningEffect> {
        let affected = self.entity(id).filter(|entity| entity.effects != 0);
        affected.into_iter().flat_map(move |entity| self.state.effects.on(id, entity.kind))
    }

    pub(crate) fn keep_effects(&mut self, target: Target, keep: impl Fn(&RunningEffect) -> bool) {
        let Some(running) = self.state.effects.0.get_mut(&target) else { return };
        running.retain(keep);
        if running.is_empty() {
            self.state.effects.0.remove(&target);
        }
        self.show_effects(target);
    }

    fn show_effects(&mut self, target: Target) {
        let affected: Vec<(EntityId, u8)> = match target {
            Target::Entity(id) => self.entity(id).map(|entity| (id, entity.kind)).into_iter().collect(),
            Target::Kind(kind) => self.entities().filter(|(_, e)| e.kind == kind).map(|(id, _)| (id, kind)).collect(),
        };
        for (id, kind) in affected {
            let kinds = self.state.effects.kinds_on(id, kind);
            self.edit(id, |entity| entity.effects = kinds);
        }
    }
}
