//! Melee: gather coins to grow, and knock the others out before they gang up on you.

mod bot;
mod fighter;
mod items;
mod settings;
mod team;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_engine::{
    Decision, Descriptor, EffectKind, EntityId, EntityKind, Game, PlayerId, Random, Rounds, Sight, Stat,
    TICKS_PER_SECOND, Tick, World, ticks,
};

use self::fighter::Fighter;
pub use self::settings::Settings;
pub use self::team::TeamMelee;

pub mod kind {
    pub const FIGHTER: u8 = 0;
    pub const COIN: u8 = 1;
    pub const SHIELD: u8 = 2;
    pub const HORSE: u8 = 3;
}

pub mod effect {
    pub const SHIELD: u8 = 0;
    pub const HORSE: u8 = 1;
    pub const PROTECTED: u8 = 2;
}

/// Indices into an entity's values.
pub mod value {
    /// A fighter's, in percent.
    pub const HEALTH: usize = 0;
    /// A fighter's strikes so far, modulo 16.
    pub const SWINGS: usize = 1;
    /// The coins that a fighter holds. In an arena, that is its score.
    pub const COINS: usize = 2;
    /// A dropped coin's; one that is part of the arena's stock has 0, and is worth 1.
    pub const WORTH: usize = 0;
}

pub mod counter {
    pub const COINS: usize = 0;
    pub const KNOCK_OUTS: usize = 1;
}

pub const STRIKE: u8 = 0;
const DAMAGE_TAKEN: Stat = Stat(1);
const PICKUP_RADIUS: f32 = 20.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Melee {
    /// In the order of their ids. A tree would be slow to walk in a large room.
    fighters: Vec<(EntityId, Fighter)>,
    /// In a round: the fallen, and when each returns.
    returning: BTreeMap<PlayerId, Tick>,
}

impl Game for Melee {
    const NAME: &'static str = "melee";
    const DEFAULTS: &'static str = include_str!("balance.toml");
    type Settings = Settings;

    fn describe(settings: &Settings) -> Descriptor {
        let effect = |name, label| EffectKind { name, label, ..EffectKind::default() };
        Descriptor {
            title: "Melee",
            tagline: "Gather coins to grow, and strike the others down before they gang up on you.",
            arena: settings.arena,
            kinds: vec![
                EntityKind {
                    bounce: Some(settings.fighter.bounce.0),
                    ..EntityKind::new("fighter", settings.fighter.radius.0)
                },
                EntityKind {
                    per_player: settings.coins.per_player.0,
                    ..EntityKind::new("coin", settings.coins.radius.0)
                },
                EntityKind { per_player: settings.shield.per_player.0, ..EntityKind::new("shield", PICKUP_RADIUS) },
                EntityKind { per_player: settings.horse.per_player.0, ..EntityKind::new("horse", PICKUP_RADIUS) },
            ],
            effects: vec![effect("shield", "Shield"), effect("horse", "Horse"), effect("protected", "Protected")],
            actions: vec!["Strike"],
            looks: vec!["Viking", "Knight", "Spartan"],
            counters: vec!["Coins", "Knock-outs"],
            constants: vec![
                ("reach", settings.strike.reach.0),
                ("arc_degrees", settings.strike.arc_degrees.0),
                ("cooldown_seconds", settings.strike.cooldown_seconds.0),
            ],
            rounds: (settings.round.as_ref()).map(|round| Rounds {
                teams: 2,
                team_size: round.team_size.0 as u8,
                ticks: ticks(round.seconds.0),
            }),
            ..Descriptor::default()
        }
    }

    fn new(_: &mut World, _: &Settings) -> Self {
        Self::default()
    }

    fn join(&mut self, world: &mut World, settings: &Settings, player: PlayerId) {
        let (id, fighter) = Fighter::spawn(world, settings, player);
        self.fighters.insert(self.place_of(id).unwrap_or_else(|free| free), (id, fighter));
    }

    fn leave(&mut self, world: &mut World, settings: &Settings, player: PlayerId) {
        self.returning.remove(&player);
        if let Some(avatar) = world.player(player).and_then(|player| player.avatar) {
            self.fell(world, settings, avatar, None);
        }
    }

    fn tick(&mut self, world: &mut World, settings: &Settings) {
        let now = world.now();
        for (player, _) in self.returning.extract_if(.., |_, at| *at <= now).collect::<Vec<_>>() {
            self.join(world, settings, player);
        }
        let mut strikes = Vec::new();
        for at in 0..self.fighters.len() {
            world.prefetch_ahead(|further| Some(self.fighters.get(at + further)?.0));
            let (id, ref mut fighter) = self.fighters[at];
            for other in world.touching(id) {
                match world.entity(other).map(|entity| entity.kind) {
                    Some(kind::FIGHTER) if id < other => world.jostle(id, other),
                    Some(kind::FIGHTER) | None => {}
                    Some(_) => items::pick_up(world, settings, other, id, fighter),
                }
            }
            // The settings may have changed.
            if (now + id.index()).is_multiple_of(TICKS_PER_SECOND) {
                fighter.grow(world, settings, id);
            }
            fighter.heal(world, settings, id);
            strikes.extend(fighter.swing(world, settings, id));
        }

        // All of a tick's strikes land before anyone falls, so a lower id gives no edge.
        let mut fallen = Vec::new();
        for strike in strikes {
            for target in &strike.targets {
                if self.place_of(*target).is_ok_and(|at| self.fighters[at].1.suffer(world, settings, *target, &strike))
                {
                    fallen.push((*target, strike.by));
                }
            }
        }
        for (_, by) in &fallen {
            world.count(*by, counter::KNOCK_OUTS, 1);
            world.score_for_team(world.player(*by).map_or(0, |victor| victor.team), 1);
        }
        for (id, by) in fallen {
            self.fell(world, settings, id, Some(by));
        }
    }

    fn bot(sight: &Sight, settings: &Settings, random: &mut Random) -> Decision {
        bot::decide(sight, settings, random)
    }
}

impl Melee {
    fn place_of(&self, id: EntityId) -> Result<usize, usize> {
        self.fighters.binary_search_by_key(&id, |(id, _)| *id)
    }

    fn fell(&mut self, world: &mut World, settings: &Settings, id: EntityId, by: Option<PlayerId>) {
        let fighter = self.place_of(id).map(|at| self.fighters.remove(at).1);
        let (Ok(fighter), Some(body)) = (fighter, world.remove(id)) else { return };
        // Only a knock-out pays the minimum, or joining and leaving would mint coins.
        let at_least = if by.is_some() { settings.coins.drop_at_least.0 } else { 0 };
        let share = body.values[value::COINS] as f32 * settings.coins.drop_percent.0 / 100.0;
        items::scatter(world, settings, &body, (share as u32).max(at_least));
        match settings.round.as_ref().zip(by) {
            Some((round, by)) => {
                world.knock_out(fighter.player, by);
                self.returning.insert(fighter.player, world.now() + ticks(round.return_seconds.0));
            }
            None => world.end_life(fighter.player, by),
        }
    }
}
