//! Connections to seats, and what arrives on them.

use prost::Message;
use smallvec::SmallVec;
use throng_engine::{PlayerId, prefetch};
use throng_proto::v1::client_message::Kind;
use throng_proto::v1::{ClientMessage, CloseReason, GameInfo, ServerMessage, Welcome, server_message};
use throng_sync::{Input, MAX_ACTIONS, Viewer};

use crate::journal::{Attachment, Event};
use crate::{LinkId, Output, Room};

/// The game's own, from one player; more are dropped.
const MAX_MESSAGES_PER_TICK: usize = 64;
const BAND_HEIGHT: f32 = 3000.0;

/// An input needs only the first line of the processor's cache.
#[repr(C, align(64))]
pub(crate) struct Connection {
    pub link: LinkId,
    pub player: PlayerId,
    /// A copy of the seat's, which every frame needs.
    pub last_action: u8,
    pub viewer: Viewer,
}

/// A checked `Hello`.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    pub seat: u64,
    /// Whether it showed a resume token, and not a ticket.
    pub resuming: bool,
    /// For the `Welcome`.
    pub resume_token: String,
    pub aspect: f32,
    /// Not checked yet.
    pub outfit_pass: String,
}

impl Room {
    /// How many suit [`Self::expect_packets`] best.
    pub const PACKETS_AT_ONCE: usize = 32;

    pub fn connected(&self) -> u32 {
        self.connections.len() as u32
    }

    pub fn connect(&mut self, link: LinkId, pass: Pass, out: &mut dyn Output) {
        let player = self.books.seats.iter().find(|(_, seat)| seat.number == pass.seat).map(|(player, _)| *player);
        // First, so that a replay too has it on when the life begins.
        player.inspect(|player| self.put_on(*player, &pass.outfit_pass, out));
        self.note(|| Event::Connect { link, seat: pass.seat, resuming: pass.resuming });
        let Some(seat) = player.and_then(|player| self.books.seats.get(&player)) else {
            return out.close(link, CloseReason::SeatGone);
        };
        if seat.opened && !pass.resuming {
            return out.close(link, CloseReason::BadPass);
        }
        if let Some(old) = seat.link {
            self.cut_off(old, CloseReason::Replaced, out);
        }
        let Some(player) = self.open_seat(pass.seat) else { return };
        self.attach((link, player, 0));
        self.connections.last_mut().into_iter().for_each(|connection| connection.viewer.set_aspect(pass.aspect));
        let (Some(seat), Some(state)) = (self.books.seats.get(&player), self.world.player(player)) else { return };
        let welcome = Welcome {
            room_id: self.books.id.clone(),
            resume_token: pass.resume_token,
            player: player.index(),
            room_name: self.books.name.clone(),
            game: Some(GameInfo { chat: self.chat_mode().into(), ..self.game.info.clone() }),
            tick: self.world.now(),
            coordinate_step: self.scene.coordinate_step(),
            stock_kind: self.scene.stock_kind().into(),
            last_action: seat.last_action.into(),
            life: seat.life.clone(),
            score: state.score,
            spectator: state.spectator,
            private: self.books.private,
            team: state.team.into(),
            party: state.party,
        };
        out.message(link, &ServerMessage { kind: Some(server_message::Kind::Welcome(welcome)) });
    }

    pub(crate) fn attach(&mut self, (link, player, last_input): Attachment) {
        if let Some(seat) = self.books.seats.get_mut(&player) {
            (seat.link, seat.empty_since) = (Some(link), None);
            self.connection_by_link.insert(link, self.connections.len());
            self.connections.push(Connection {
                link,
                player,
                viewer: Viewer::after_input(last_input),
                last_action: seat.last_action,
            });
        }
    }

    /// Neighbours read the same entities, so serving them in turn finds those in the processor's cache.
    pub(crate) fn sort_connections(&mut self) {
        self.connections.sort_by_cached_key(|connection| {
            self.world
                .player(connection.player)
                .map(|player| ((player.camera.y / BAND_HEIGHT) as i32, player.camera.x as i32))
        });
        self.connection_by_link
            .extend(self.connections.iter().enumerate().map(|(at, connection)| (connection.link, at)));
    }

    /// The connection is gone. Its seat waits, and its controls are let go.
    pub fn disconnect(&mut self, link: LinkId) {
        self.note(|| Event::Disconnect(link));
        self.detach(link);
    }

    fn detach(&mut self, link: LinkId) {
        let Some(at) = self.connection_by_link.remove(&link) else { return };
        let player = self.connections.swap_remove(at).player;
        if let Some(moved) = self.connections.get(at) {
            self.connection_by_link.insert(moved.link, at);
        }
        self.await_return(player);
    }

    /// Asks the processor for what these links' packets will soon need.
    pub fn expect_packets(&self, links: impl Iterator<Item = LinkId>) {
        let known = links.filter_map(|link| self.connection_by_link.get(&link));
        let connections: SmallVec<&Connection, { Self::PACKETS_AT_ONCE }> =
            known.map(|at| &self.connections[*at]).collect();
        connections.iter().for_each(|connection| prefetch(&connection.player));
        connections.iter().for_each(|connection| self.world.prefetch_player(connection.player));
    }

    pub fn receive_packet(&mut self, link: LinkId, bytes: &[u8], out: &mut dyn Output) {
        self.note(|| Event::Packet(link, bytes));
        let Some(connection) = self.connection_by_link.get(&link).map(|at| &mut self.connections[*at]) else { return };
        let (now, action_kinds) = (self.world.now(), self.game.info.actions.len());
        let known = |input: &Input| input.actions.iter().all(|action| usize::from(action.kind) < action_kinds);
        let Some(input) = Input::decode(bytes, now).ok().filter(known) else {
            return self.cut_off(link, CloseReason::Malformed, out);
        };
        let Some(player) = self.world.player_mut(connection.player) else { return };
        player.controls = connection.viewer.receive(&input, now).unwrap_or(player.controls);

        // Those beyond a tick's share stay unconfirmed, so the client sends them again.
        let fresh = input.actions_after(connection.last_action);
        let fresh = &fresh[..fresh.len().min(MAX_ACTIONS.saturating_sub(player.actions.len()))];
        if !fresh.is_empty() {
            player.actions.extend_from_slice(fresh);
            connection.last_action = connection.last_action.wrapping_add(fresh.len() as u8);
            self.books.seats.entry(connection.player).and_modify(|seat| seat.last_action = connection.last_action);
        }
    }

    pub fn receive_message(&mut self, link: LinkId, bytes: &[u8], out: &mut dyn Output) {
        let message = ClientMessage::decode(bytes).map(|message| message.kind);
        if !matches!(message, Ok(Some(Kind::Say(_) | Kind::Hello(_) | Kind::Wear(_)))) {
            self.note(|| Event::Message(link, bytes));
        }
        let Some(connection) = self.connection_by_link.get(&link).map(|at| &mut self.connections[*at]) else { return };
        let player = connection.player;
        match message {
            Ok(Some(Kind::Viewport(viewport))) => connection.viewer.set_aspect(viewport.aspect),
            Ok(Some(Kind::Respawn(respawn))) => self.respawn(player, respawn.look, out),
            Ok(Some(Kind::Leave(_))) => self.vacate(player, CloseReason::Left, out),
            Ok(Some(Kind::Say(text))) => self.say(link, player, &text, out),
            Ok(Some(Kind::Wear(pass))) => self.put_on(player, &pass, out),
            Ok(Some(Kind::Follow(other))) => self.follow(player, other),
            Ok(Some(Kind::Game(json))) => {
                let inbox = self.world.player_mut(player).map(|player| &mut player.inbox);
                inbox
                    .filter(|inbox| inbox.len() < MAX_MESSAGES_PER_TICK)
                    .into_iter()
                    .for_each(|inbox| inbox.push(json.clone()));
            }
            // From a newer client, in the middle of a deploy.
            Ok(None) => {}
            Ok(Some(Kind::Hello(_))) | Err(_) => {
                out.close(link, CloseReason::Malformed);
                self.disconnect(link);
            }
        }
    }

    pub fn broadcast(&self, message: &ServerMessage, out: &mut dyn Output) {
        self.connections.iter().for_each(|connection| out.message(connection.link, message));
    }

    pub(crate) fn deliver_game_messages(&mut self, out: &mut dyn Output) {
        for (to, json) in self.world.take_messages() {
            let message = ServerMessage { kind: Some(server_message::Kind::Game(json)) };
            match to {
                None => self.broadcast(&message, out),
                Some(to) => self
                    .books
                    .seats
                    .get(&to)
                    .and_then(|seat| seat.link)
                    .into_iter()
                    .for_each(|link| out.message(link, &message)),
            }
        }
    }

    pub fn close_connections(&mut self, reason: CloseReason, out: &mut dyn Output) {
        while let Some(connection) = self.connections.last() {
            self.cut_off(connection.link, reason, out);
        }
    }

    pub(crate) fn cut_off(&mut self, link: LinkId, reason: CloseReason, out: &mut dyn Output) {
        out.close(link, reason);
        self.detach(link);
    }

    fn await_return(&mut self, id: PlayerId) {
        let now = self.world.now();
        if let (Some(seat), Some(player)) = (self.books.seats.get_mut(&id), self.world.player_mut(id)) {
            (seat.link, seat.empty_since) = (None, Some(now));
            player.controls.moving = false;
            player.controls.buttons = 0;
        }
    }

    fn follow(&mut self, id: PlayerId, other: u32) {
        let other = self.world.player_at(other);
        if let Some(player) = self.world.player_mut(id).filter(|player| !player.is_alive()) {
            player.following = other.or(player.following);
        }
    }

    pub(crate) fn respawn(&mut self, id: PlayerId, look: u32, out: &mut dyn Output) {
        let arena = self.world.round().is_none();
        let Some(player) = self.world.player_mut(id).filter(|player| arena && !player.is_alive() && !player.spectator)
        else {
            return;
        };
        player.look = self.game.look(look);
        self.begin_life(id);
        self.books.seats.get(&id).inspect(|seat| seat.tell_life(out));
    }
}
