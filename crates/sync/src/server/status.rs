//! What one viewer is owed of `Status`.

use prost::Message;
use throng_engine::{EntityId, Player, PlayerId, Rect, Stat, Vec2, World};
use throng_proto::v1::{Own, OwnEffect, Status};

use super::board::{Board, LEADER_NAMES, NEW_LEADERS, side};
use crate::Pace;
use crate::wire::frame::FrameWriter;

/// The bits after those of the board's parts.
const ALLIES: u8 = 1 << 5;
const OWN: u8 = 1 << 6;
const TALLY: u8 = 1 << 7;
const MAX_EFFECTS: usize = 8;
/// More news than this at once could not be read anyway, and the rest is dropped.
const MAX_NEWS_BYTES: usize = 400;

pub struct StatusFeed {
    /// A bit for each part that is to be sent.
    pub owed: u8,
    own: Own,
    side: Option<(u8, u32)>,
    news: Vec<u8>,
}

impl Default for StatusFeed {
    fn default() -> Self {
        Self { owed: (OWN | (OWN - 1)) & !(1 << NEW_LEADERS), own: Own::default(), side: None, news: Vec::new() }
    }
}

impl StatusFeed {
    pub fn is_waiting(&self) -> bool {
        self.owed != 0 || !self.news.is_empty()
    }

    /// Returns whether something happened to the player.
    pub fn update(
        &mut self,
        board: &Board,
        world: &World,
        (id, player): (PlayerId, &Player),
        window: Rect,
        pace: Pace,
    ) -> bool {
        self.side = side(player);
        // Newcomers follow on from the last ones, so one who missed those needs all the names.
        if self.owed & board.changed & 1 << NEW_LEADERS != 0 {
            self.owed |= 1 << LEADER_NAMES;
        }
        self.owed |= board.changed | if board.ranked && self.side.is_some() { ALLIES } else { 0 };
        for news in board.news.iter().filter(|news| news.for_everyone || window.contains(news.place)) {
            if self.news.len() + news.bytes.len() <= MAX_NEWS_BYTES {
                self.news.extend_from_slice(&news.bytes);
            }
        }

        let happened = self.follow_player(world, player, pace);
        self.owed |= if happened { OWN } else { 0 };
        let scored = player.score != self.own.score;
        let rank = match player.is_alive() {
            true if board.ranked || self.own.rank == 0 => board.rank(id),
            true => self.own.rank,
            false => 0,
        };
        if scored || rank != self.own.rank {
            (self.own.score, self.own.rank) = (player.score, rank);
            self.owed |= TALLY;
        }
        happened || scored
    }

    /// Brings all of `own` but its tally up to date, and returns whether that changed it.
    fn follow_player(&mut self, world: &World, player: &Player, pace: Pace) -> bool {
        let Self { own, .. } = self;
        let (avatar, idle) = (player.avatar, player.avatar.is_none());
        let followed = player.following.filter(|_| idle).and_then(|followed| world.player(followed)?.avatar);
        let camera = if idle && followed.is_none() { player.camera } else { Vec2::ZERO };
        let speed = avatar.map_or(0.0, |avatar| world.stat(avatar, Stat::SPEED, player.speed));
        let hud = &player.hud[..player.hud.iter().rposition(|value| *value != 0).map_or(0, |last| last + 1)];
        let effects = || {
            let running = avatar.into_iter().flat_map(|avatar| world.effects_on(avatar).take(MAX_EFFECTS));
            running.map(|running| OwnEffect {
                kind: running.effect.kind.into(),
                start_tick: running.start,
                end_tick: running.end,
            })
        };
        // Comparing two empty strings would read from no address, which some processors are very slow to ignore.
        let told_privately = !(own.private.is_empty() && player.private.is_empty()) && own.private != player.private;
        if told_privately {
            own.private.clone_from(&player.private);
        }
        told_privately
            | set(&mut own.thinned, pace == Pace::Thinned)
            | set(&mut own.turn_rate, player.turn_rate.into())
            | set(&mut own.view_percent, (player.view_scale * 100.0 + 0.5) as u32)
            | set(&mut own.avatar, avatar.map(EntityId::index))
            | set(&mut own.speed, (speed + 0.5) as u32)
            | set(&mut own.following, followed.map(EntityId::index))
            | set(&mut own.camera_x, camera.x as i32)
            | set(&mut own.camera_y, camera.y as i32)
            | set_all(&mut own.hud, || hud.iter().copied())
            | set_all(&mut own.effects, effects)
    }

    /// Adds what fits to a frame, and returns the parts to send again if it is lost.
    pub fn write(&mut self, board: &Board, frame: &mut FrameWriter) -> u8 {
        if !self.is_waiting() {
            return 0;
        }
        let before = self.owed;
        if self.owed & OWN != 0
            && frame.add_status(&Status { own: Some(self.own.clone()), ..Status::default() }.encode_to_vec())
        {
            self.owed &= !(OWN | TALLY);
        }
        let (score, rank) = (Some(self.own.score), Some(self.own.rank));
        if self.owed & TALLY != 0 && frame.add_status(&Status { score, rank, ..Status::default() }.encode_to_vec()) {
            self.owed &= !TALLY;
        }
        let allies = self.side.filter(|_| self.owed & ALLIES != 0).and_then(|side| board.allies.get(&side));
        for (part, bytes) in
            board.parts.iter().map(Vec::as_slice).chain([allies.map_or(&[][..], Vec::as_slice)]).enumerate()
        {
            if self.owed & 1 << part != 0 && frame.add_status(bytes) {
                self.owed &= !(1 << part);
            }
        }
        if !self.news.is_empty() && frame.add_status(&self.news) {
            self.news.clear();
        }
        let sent = before & !self.owed;
        if sent & 1 << NEW_LEADERS == 0 { sent } else { sent & !(1 << NEW_LEADERS) | 1 << LEADER_NAMES }
    }
}

/// Returns whether that changed it.
fn set<T: PartialEq + Copy>(field: &mut T, value: T) -> bool {
    std::mem::replace(field, value) != value
}

fn set_all<T: PartialEq + Copy, I: Iterator<Item = T>>(field: &mut Vec<T>, values: impl Fn() -> I) -> bool {
    let changed = !field.iter().copied().eq(values());
    if changed {
        *field = values().collect();
    }
    changed
}
