//! Hexes: leave your land, and close a loop to claim what it encloses, before someone cuts your trail.

mod bot;
mod map;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_engine::{
    ArenaSize, Cell, Count, Decision, Descriptor, EntityId, EntityKind, Game, Grid, Number, PlayerId, Random, Sight,
    World,
};

use self::map::Map;
pub use self::map::{land_of, mark, trail_of};

pub mod kind {
    pub const RUNNER: u8 = 0;
    pub const CHUNK: u8 = 1;
}

const CELL_RADIUS: f32 = 32.0;
pub const GRID: Grid = Grid::Hexagons(CELL_RADIUS);
const RUNNER_RADIUS: f32 = 18.0;
/// The newest cells of a trail are safe to touch, since running along an edge weaves between them.
const SAFE_CELLS: usize = 3;
const CELLS_CLAIMED: usize = 0;
const KNOCK_OUTS: usize = 1;

/// The shape of `balance.toml`, which explains each value.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    arena: ArenaSize,
    speed: Number<10, 600>,
    turn_rate: Count<0, 128>,
    home_rings: Count<1, 10>,
    knock_out_score: Count<0, 10_000>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Runner {
    id: EntityId,
    cell: Cell,
    trail: Vec<Cell>,
    knock_outs: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hexes {
    runners: BTreeMap<PlayerId, Runner>,
    map: Map,
}

impl Game for Hexes {
    const NAME: &'static str = "hexes";
    const DEFAULTS: &'static str = include_str!("balance.toml");
    type Settings = Settings;

    fn describe(settings: &Settings) -> Descriptor {
        Descriptor {
            title: "Hexes",
            tagline: "Leave your land and close a loop to claim more, before someone cuts your trail.",
            arena: settings.arena,
            kinds: vec![EntityKind::new("runner", RUNNER_RADIUS), EntityKind::new("chunk", 0.0)],
            always_moving: true,
            looks: vec!["Dot", "Arrow", "Eye", "Star"],
            counters: vec!["Cells claimed", "Knock-outs"],
            hud: vec![("Land", 0)],
            constants: vec![("cell_radius", CELL_RADIUS)],
            ..Descriptor::default()
        }
    }

    fn new(_: &mut World, _: &Settings) -> Self {
        Self::default()
    }

    fn join(&mut self, world: &mut World, settings: &Settings, player: PlayerId) {
        let homes = [(); 4].map(|()| map::around(GRID.cell_at(world.starting_place(player)), settings.home_rings.0));
        let Some(home) =
            homes.into_iter().min_by_key(|home| home.iter().filter(|cell| !self.map.is_empty(**cell)).count())
        else {
            return;
        };
        let id = world.spawn_avatar_at(player, kind::RUNNER, settings.speed.0, GRID.centre(home[0]));
        world.player_mut(player).into_iter().for_each(|player| player.turn_rate = settings.turn_rate.0 as u8);
        home.iter().for_each(|cell| self.map.claim(*cell, mark(player)));
        self.runners.insert(player, Runner { id, cell: home[0], ..Runner::default() });
    }

    fn leave(&mut self, world: &mut World, _: &Settings, player: PlayerId) {
        self.erase(world, player);
    }

    fn tick(&mut self, world: &mut World, settings: &Settings) {
        // A newcomer's home may have covered them.
        self.knock_out_landless(world);
        // Every cut counts before any loop closes, so a lower id gives no edge.
        let (mut fallen, mut home) = (Vec::new(), Vec::new());
        for (&player, runner) in &mut self.runners {
            let Some(cell) = world.entity(runner.id).map(|body| GRID.cell_at(body.position)) else { continue };
            // At home it leaves no trail, so an intruder can lay one right under it.
            let intruder = self.map.land(cell) == mark(player) && ![0, mark(player)].contains(&self.map.trail(cell));
            if std::mem::replace(&mut runner.cell, cell) != cell || intruder {
                runner.enter(world, &mut self.map, player, &mut fallen);
            }
            if !runner.trail.is_empty() && self.map.land(cell) == mark(player) {
                home.push(player);
            }
        }
        self.knock_out(world, fallen);
        for player in home {
            let Some(runner) = self.runners.get_mut(&player) else { continue };
            world.count(player, CELLS_CLAIMED, self.map.close_loop(&std::mem::take(&mut runner.trail), mark(player)));
            self.knock_out_landless(world);
        }

        for (&id, runner) in &self.runners {
            let land = self.map.size(mark(id));
            if let Some(player) = world.player_mut(id) {
                (player.hud[0], player.score) =
                    (land, player.score.max(land + runner.knock_outs * settings.knock_out_score.0));
                (player.speed, player.turn_rate) = (settings.speed.0, settings.turn_rate.0 as u8);
                player.view_scale = 1.0 + (land as f32 / 20_000.0).sqrt().min(0.4);
            }
        }
        self.map.tiles.publish(world, kind::CHUNK, GRID);
    }

    fn bot(sight: &Sight, _: &Settings, random: &mut Random) -> Decision {
        bot::decide(sight, random)
    }
}

fn marked(world: &World, mark: u32) -> Option<PlayerId> {
    world.player_at(mark.checked_sub(1)?)
}

impl Hexes {
    fn knock_out_landless(&mut self, world: &mut World) {
        let landless = self.map.take_landless().into_iter().filter_map(|(loser, taker)| {
            Some((marked(world, loser).filter(|loser| self.runners.contains_key(loser))?, marked(world, taker)))
        });
        self.knock_out(world, landless.collect());
    }

    fn knock_out(&mut self, world: &mut World, mut fallen: Vec<(PlayerId, Option<PlayerId>)>) {
        fallen.sort_by_key(|(player, by)| (*player, by.is_none()));
        fallen.dedup_by_key(|(player, _)| *player);
        for victor in fallen.iter().filter_map(|(_, by)| *by) {
            self.runners.entry(victor).and_modify(|runner| runner.knock_outs += 1);
            world.count(victor, KNOCK_OUTS, 1);
        }
        for (player, by) in fallen {
            self.erase(world, player);
            world.end_life(player, by);
        }
    }

    fn erase(&mut self, world: &mut World, player: PlayerId) {
        if let Some(runner) = self.runners.remove(&player) {
            world.remove(runner.id);
            self.map.erase(&runner.trail, mark(player));
        }
    }
}

impl Runner {
    fn enter(
        &mut self,
        world: &World,
        map: &mut Map,
        player: PlayerId,
        fallen: &mut Vec<(PlayerId, Option<PlayerId>)>,
    ) {
        let (cell, at_home) = (self.cell, map.land(self.cell) == mark(player));
        match marked(world, map.trail(cell)) {
            Some(own) if own == player && self.trail.iter().rev().take(SAFE_CELLS).any(|recent| *recent == cell) => {
                return;
            }
            Some(own) if own == player => fallen.push((player, None)),
            Some(other) => {
                fallen.push((other, Some(player)));
                // Head on, only one who is on its own land survives.
                let head = world.player(other).and_then(|other| world.entity(other.avatar?));
                if !at_home && head.is_some_and(|head| GRID.cell_at(head.position) == cell) {
                    fallen.push((player, Some(other)));
                }
            }
            None => {}
        }
        if !at_home {
            map.lay_trail(cell, mark(player));
            self.trail.push(cell);
        }
    }
}
