//! Times one room with no sockets: `cargo bench --workspace --bench room [GAME] [PROFILE] [PLAYERS]...`
//!
//! Without a game, it is the reference crowd.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use throng_engine::{Action, PlayerId, TICKS_PER_SECOND, Tick};
use throng_games::{Cells, Hexes, Melee, Snakes};
use throng_loadtest::{Behaviour, Profile};
use throng_proto::internal::Entrant;
use throng_proto::v1::{ChatLine, ClientMessage, CloseReason, Respawn, ServerMessage, client_message};
use throng_room::{Chat, ConfiguredGame, GameEntry, LinkId, Output, Pass, Room, SettingsFile, Timeouts};
use throng_sync::Input;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [u32; 7] = [100, 300, 1000, 2000, 3000, 5000, 10_000];
/// The sizes take turns at the same work, so that a busy machine disturbs them all alike.
const TURNS: usize = 20;
const PLAYER_TICKS_A_TURN: u32 = 10_000 * TICKS_PER_SECOND;
/// After the others' turns, so many ticks bring a room back into the processor's cache.
const UNTIMED_TICKS: u32 = 5;

/// Counts what a room sends, by link.
#[derive(Default)]
struct Sink {
    frames: Vec<u16>,
    total_frames: usize,
    total_bytes: usize,
}

impl Output for Sink {
    fn packet(&mut self, link: LinkId, bytes: &[u8]) {
        self.frames[link as usize] += 1;
        self.total_frames += 1;
        self.total_bytes += bytes.len();
    }

    fn message(&mut self, _: LinkId, _: &ServerMessage) {}

    fn close(&mut self, _: LinkId, reason: CloseReason) {
        panic!("a player was cut off: {reason:?}");
    }

    fn vet_chat(&mut self, _: &Entrant, _: &str, _: &mut i64) -> Result<ChatLine, String> {
        Err("Nobody chats.".into())
    }
}

struct Crowd {
    room: Room,
    sink: Sink,
    profile: Profile,
    has_actions: bool,
    players: Vec<(PlayerId, Behaviour, Input)>,
    /// The milliseconds that each timed tick took to read the inputs, to simulate, and to build the frames.
    timed: Vec<[f64; 3]>,
}

fn configure(game: Option<GameEntry>, profile: Profile, size: u32) -> anyhow::Result<Arc<ConfiguredGame>> {
    // The default limit of an arena's side would make the largest crowds denser.
    let side = format!("max_side = {}\nmin_side", (400.0 * f64::from(size).sqrt()).max(32_000.0));
    let settings = match game {
        Some(GameEntry { name, .. }) => format!("[games.{name}.room]\ncapacity = {size}\nbots = 0"),
        None => include_str!("../reference-crowd.toml").replace("min_side", &side),
    };
    // The fallen start again far off, so a pile that fights never fills.
    let settings = if profile == Profile::Pileup { settings.replace("damage = 25", "damage = 0") } else { settings };
    let (game, mut file) = (game.unwrap_or(GameEntry::of::<Melee>()), SettingsFile::parse("the crowd", &settings)?);
    Ok(game.configure(file.take("games")?.take(game.name)?, Chat::Off)?)
}

impl Crowd {
    fn new(game: Option<GameEntry>, profile: Profile, size: u32) -> anyhow::Result<Self> {
        let game = configure(game, profile, size)?;
        let has_actions = !game.info.actions.is_empty();
        let timeouts = Timeouts { reservation: Tick::MAX, resume: Tick::MAX, between_lives: Tick::MAX };
        let mut room = Room::new("room".into(), 1, game, timeouts, 1);
        let mut sink = Sink { frames: vec![0; size as usize], ..Sink::default() };
        let entrant = |n| Entrant { account_id: format!("{n}"), name: format!("Load {n}"), ..Entrant::default() };
        let seats = room.reserve((0..size).map(entrant).collect(), &mut sink).expect("the room holds them all");
        for (link, seat) in (0..).zip(seats) {
            room.connect(link, Pass { seat, ..Pass::default() }, &mut sink);
        }
        let players = room.world().players().map(|(id, _)| (id, Behaviour::new(id.to_bits()), Input::default()));
        let mut crowd = Self { players: players.collect(), room, sink, profile, has_actions, timed: Vec::new() };
        crowd.warm_up(if profile == Profile::Pileup { 60 } else { 3 } * TICKS_PER_SECOND);
        Ok(crowd)
    }

    fn warm_up(&mut self, ticks: Tick) {
        let totals = (self.sink.total_frames, self.sink.total_bytes);
        for _ in 0..ticks {
            self.tick();
        }
        (self.sink.total_frames, self.sink.total_bytes) = totals;
    }

    fn take_turn(&mut self) {
        self.warm_up(UNTIMED_TICKS);
        for _ in 0..PLAYER_TICKS_A_TURN.div_ceil(self.players.len() as u32) {
            let phases = self.tick().map(|took| took.as_secs_f64() * 1000.0);
            self.timed.push(phases);
        }
    }

    /// The packets of those whose turn it is. The fallen ask for another life.
    fn inputs(&mut self) -> Vec<(LinkId, Vec<u8>)> {
        let (now, mut packets) = (self.room.world().now(), Vec::new());
        let period = throng_engine::ticks(self.profile.period().as_secs_f32());
        for (link, (id, behaviour, input)) in (0..).zip(&mut self.players) {
            if !(now + id.index()).is_multiple_of(period) {
                continue;
            }
            let Some(me) = self.room.world().avatar(*id) else {
                let respawn = ClientMessage { kind: Some(client_message::Kind::Respawn(Respawn::default())) };
                self.room.receive_message(link, &prost::Message::encode_to_vec(&respawn), &mut self.sink);
                continue;
            };
            let decision = behaviour.wander(self.profile, me.position, self.room.world().arena(), now);
            (input.ack, input.number, input.controls) =
                (self.sink.frames[link as usize], input.number + 1, decision.controls);
            let action = decision.action.filter(|_| self.has_actions);
            input.actions = action.map(|action| Action { seen: now, ..action }).into_iter().collect();
            input.first_action = input.first_action.wrapping_add(action.is_some().into());
            packets.push((link, input.encode()));
        }
        packets
    }

    fn tick(&mut self) -> [Duration; 3] {
        let (packets, began) = (self.inputs(), Instant::now());
        for packets in packets.chunks(Room::PACKETS_AT_ONCE) {
            self.room.expect_packets(packets.iter().map(|(link, _)| *link));
            packets.iter().for_each(|(link, packet)| self.room.receive_packet(*link, packet, &mut self.sink));
        }
        let read = Instant::now();
        self.room.simulate(0, &mut self.sink);
        let simulated = Instant::now();
        self.room.send_frames(false, &mut self.sink);
        [read - began, simulated - read, simulated.elapsed()]
    }
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let profile = arguments.iter().find_map(|word| Profile::from_str(word, true).ok()).unwrap_or(Profile::Busy);
    let arenas =
        [GameEntry::of::<Melee>(), GameEntry::of::<Cells>(), GameEntry::of::<Snakes>(), GameEntry::of::<Hexes>()];
    let game = arenas.into_iter().find(|game| arguments.iter().any(|word| word == game.name));
    let sizes: Vec<u32> = arguments.iter().filter_map(|word| word.parse().ok()).collect();
    let sizes = if sizes.is_empty() { &SIZES[..] } else { &sizes };
    let mut crowds = sizes.iter().map(|size| Crowd::new(game, profile, *size)).collect::<anyhow::Result<Vec<_>>>()?;
    for _ in 0..TURNS {
        crowds.iter_mut().for_each(Crowd::take_turn);
    }
    println!("players  inputs   rules  frames  tick ms  p99 ms  frames/s  bytes/s");
    for (&size, Crowd { timed: mut ticks, sink, .. }) in sizes.iter().zip(crowds) {
        let total = |phases: &[f64; 3]| phases.iter().sum::<f64>();
        ticks.sort_by(|a, b| total(a).total_cmp(&total(b)));
        let mean = [0, 1, 2].map(|phase| ticks.iter().map(|tick| tick[phase]).sum::<f64>() / ticks.len() as f64);
        let player_seconds = f64::from(size) * ticks.len() as f64 / f64::from(TICKS_PER_SECOND);
        println!(
            "{size:7} {:7.2} {:7.2} {:7.2} {:8.2} {:7.2} {:9.1} {:8.0}",
            mean[0],
            mean[1],
            mean[2],
            total(&mean),
            total(&ticks[ticks.len() * 99 / 100]),
            sink.total_frames as f64 / player_seconds,
            sink.total_bytes as f64 / player_seconds,
        );
    }
    Ok(())
}
