use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_engine::{PlayerId, TICKS_PER_SECOND, Tick, World, prefetch};
use throng_proto::internal::LifeResult;
use throng_sync::{FrameCounts, Pace, Scene, Workspace};

use crate::connections::Connection;
use crate::journal::{Event, Journal};
use crate::rounds::{self, Contender};
use crate::rules::Rules;
use crate::seats::Seat;
use crate::{ConfiguredGame, LinkId, Output, Timeouts};

const SORTING_TICKS: Tick = 6 * TICKS_PER_SECOND;
/// How many viewers each step of making frames runs ahead of the next.
const STAGGER: usize = 2;

/// What a room keeps besides its world and rules, and saves with them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Books {
    pub id: String,
    /// Empty unless a player named it.
    pub name: String,
    /// Its results stay off the boards.
    pub private: bool,
    /// Unix time as of the last tick. It stamps results, and the world never sees it.
    pub now_ms: i64,
    pub seats: BTreeMap<PlayerId, Seat>,
    /// How many of the seats only watch.
    pub spectators: u32,
    /// Empty unless it is a rated round.
    pub contenders: Vec<Contender>,
    /// Each bot, and the tick from which it may respawn.
    pub bots: BTreeMap<PlayerId, Tick>,
    /// Counts seats and lives, to give each a number of its own.
    pub serial: u32,
    /// Results that highscore has not confirmed, by life.
    pub unsent: BTreeMap<String, (PlayerId, LifeResult)>,
}

pub struct Room {
    pub(crate) game: Arc<ConfiguredGame>,
    pub(crate) timeouts: Timeouts,
    /// Part of every life's id, so that a rewound room cannot mint one twice.
    pub(crate) epoch: u64,
    pub(crate) world: World,
    pub(crate) rules: Box<dyn Rules>,
    pub(crate) books: Books,
    pub(crate) connections: Vec<Connection>,
    pub(crate) connection_by_link: FxHashMap<LinkId, usize>,
    pub(crate) scene: Scene,
    workspace: Workspace,
    pub(crate) journal: Option<Box<Journal>>,
}

impl Room {
    pub fn new(id: String, epoch: u64, game: Arc<ConfiguredGame>, timeouts: Timeouts, seed: u64) -> Self {
        let mut world = World::new(seed, game.descriptor.clone());
        *world.round_mut() = game.descriptor.rounds.map(rounds::fresh);
        let rules = game.rulebook.start(&mut world);
        Self::assemble(epoch, game, timeouts, world, rules, Books { id, ..Books::default() })
    }

    pub(crate) fn assemble(
        epoch: u64,
        game: Arc<ConfiguredGame>,
        timeouts: Timeouts,
        world: World,
        rules: Box<dyn Rules>,
        books: Books,
    ) -> Self {
        Self {
            scene: Scene::new(&game.descriptor, &world),
            game,
            timeouts,
            epoch,
            world,
            rules,
            books,
            connections: Vec::new(),
            connection_by_link: FxHashMap::default(),
            workspace: Workspace::default(),
            journal: None,
        }
    }

    pub fn made_private(mut self, private: bool) -> Self {
        self.books.private = private;
        self
    }

    pub fn named(mut self, name: String) -> Self {
        self.books.name = name;
        self
    }

    pub fn runs(&self, game: &Arc<ConfiguredGame>) -> bool {
        Arc::ptr_eq(&self.game, game)
    }

    pub fn id(&self) -> &str {
        &self.books.id
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn game_name(&self) -> &str {
        &self.game.info.name
    }

    /// Runs one tick, and sends the frames that are due.
    pub fn tick(&mut self, now_ms: i64, out: &mut dyn Output) {
        self.simulate(now_ms, out);
        self.send_frames(false, out);
    }

    /// The first half of a tick.
    pub fn simulate(&mut self, now_ms: i64, out: &mut dyn Output) {
        self.note(|| Event::Tick(now_ms));
        self.step(now_ms, out);
        self.deliver_game_messages(out);
    }

    /// The second half. With `thin`, it saves work by sending fewer.
    pub fn send_frames(&mut self, thin: bool, out: &mut dyn Output) -> FrameCounts {
        self.workspace.pace = match (thin, self.game.room.frame_every_tick) {
            (true, _) => Pace::Thinned,
            (false, true) => Pace::EveryTick,
            (false, false) => Pace::AsNeeded,
        };
        self.scene.update(&mut self.world);
        if self.world.now().is_multiple_of(SORTING_TICKS) {
            self.sort_connections();
        }
        let Self { connections, world, scene, workspace, .. } = self;
        for lead in 0..connections.len() + 3 * STAGGER {
            let behind = |steps: usize| lead.wrapping_sub(steps * STAGGER);
            prefetch(connections.as_ptr().wrapping_add(lead + STAGGER));
            connections.get(lead).inspect(|connection| world.prefetch_player(connection.player));
            if let Some(Connection { player, viewer, .. }) = connections.get_mut(behind(1)) {
                viewer.aim(scene, world, *player);
            }
            if let Some(Connection { player, viewer, .. }) = connections.get_mut(behind(2)) {
                viewer.catch_up((scene, workspace), world, *player);
            }
            if let Some(Connection { link, player, viewer, last_action }) = connections.get_mut(behind(3)) {
                viewer.send_frames((scene, workspace), world, *player, *last_action, |frame| out.packet(*link, frame));
            }
        }
        std::mem::take(&mut self.workspace.counts)
    }

    /// The part of a tick that does not depend on who is connected.
    pub(crate) fn step(&mut self, now_ms: i64, out: &mut dyn Output) {
        self.books.now_ms = now_ms;
        if self.world.now().is_multiple_of(TICKS_PER_SECOND / 10) {
            self.expire_seats(out);
        }
        self.run_round(out);
        let playing = self.is_playing();
        if playing {
            self.run_bots();
        }
        self.world.step(|world| {
            if playing {
                self.rules.tick(world)
            }
        });
        self.settle_endings(out);
    }
}
