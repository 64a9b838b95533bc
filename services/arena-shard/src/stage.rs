//! A room's thread, from the inside.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use throng_engine::{TICKS_PER_SECOND, Tick, ticks};
use throng_proto::internal::Entrant;
use throng_room::{ConfiguredGame, Room};
use throng_service::Refusal;
use throng_store::now_ms;
use throng_transport::{Inbound, Payload, TICK, next_beat};
use tokio::sync::watch;

use crate::links::Links;
use crate::pacer::Pacer;
use crate::replays::Archive;
use crate::runner::{Event, Lifeline};
use crate::shard::Shard;
use crate::weather::Delay;

/// A room that is further behind than this lets the time go, and does not race through it.
const MAX_CATCH_UP: Duration = Duration::from_millis(200);
/// When only a panic would be recorded, how much of the run-up is kept in memory.
const RUN_UP_TICKS: Tick = 5 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Open,
    /// It ticks, but grants no seats.
    Leaving,
    /// It neither ticks nor reads its events.
    Paused,
    /// Its rules panicked, and it is paused for good.
    Broken,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Gauges {
    pub phase: Phase,
    pub connected: u32,
    pub seats_taken: u32,
    pub free_seats: u32,
    pub has_unsent_results: bool,
    /// It missed a whole lease, so it may run elsewhere by now. It does not tick until that is known.
    pub stalled: bool,
    /// The slowest tick of the last second.
    pub tick_micros: u32,
}

pub type Call = Box<dyn FnOnce(&mut Stage) + Send>;

/// A room and its links, as calls on its thread see them.
pub struct Stage {
    pub room: Room,
    pub out: Links,
    phase: Phase,
    lifeline: Arc<Lifeline>,
    archive: Option<Arc<Archive>>,
    journal_ticks: Tick,
    arriving: Option<Delay<Event>>,
    lease: Duration,
    stalled: bool,
    pacer: Pacer,
}

impl Stage {
    pub fn new(room: Room, shard: &Shard, lifeline: Arc<Lifeline>) -> Self {
        let (archive, weather) = (shard.archive.clone(), shard.settings.weather);
        let records = archive.as_ref().is_some_and(|archive| archive.records_all());
        Self {
            pacer: Pacer::new(room.game_name(), shard.load.clone()),
            lease: shard.context.timeouts.lease,
            stalled: false,
            room,
            out: Links::new(shard.context.clone(), weather),
            phase: Phase::Open,
            lifeline,
            archive,
            journal_ticks: if records { ticks(shard.context.timeouts.replay.as_secs_f32()) } else { RUN_UP_TICKS },
            arriving: weather.map(Delay::new),
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn enter(&mut self, phase: Phase) {
        if self.phase != Phase::Broken {
            self.phase = phase;
        }
    }

    /// An overloaded room takes only spectators.
    pub fn reserve(&mut self, entrants: Vec<Entrant>) -> Option<Vec<u64>> {
        if self.pacer.is_overloaded() && entrants.iter().any(|entrant| !entrant.spectator) {
            return Refusal::ShardFull.with(None);
        }
        self.room.reserve(entrants, &mut self.out)
    }

    pub fn end_stall(&mut self) {
        self.stalled = false;
    }

    pub fn reconfigure(&mut self, game: Arc<ConfiguredGame>) {
        if self.phase != Phase::Broken {
            self.end_journal();
            if let Err(error) = self.room.reconfigure(game, &mut self.out) {
                tracing::error!("a room keeps its old settings: {error}");
            }
            self.start_journal();
        }
    }

    pub fn end_journal(&mut self) {
        let intact = self.phase != Phase::Broken;
        if let Some(archive) = self.archive.as_ref().filter(|archive| !intact || archive.records_all())
            && let Some(journal) = self.room.take_journal(intact)
        {
            archive.file(self.room.id(), journal, intact);
        }
    }

    fn start_journal(&mut self) {
        if self.archive.is_some() {
            self.room.start_journal();
        }
    }

    pub fn run(mut self, calls: &Receiver<Call>, events: &Receiver<Event>, report: &watch::Sender<Gauges>) {
        self.guarded(Self::start_journal);
        let mut next_tick = next_beat(Instant::now());
        loop {
            // One call even when late, so that an overloaded room still answers, and then the tick.
            let wake = self.out.next_due().map_or(next_tick, |due| due.min(next_tick));
            match calls.recv_timeout(wake.saturating_duration_since(Instant::now())) {
                Ok(call) => self.guarded(call),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let now = Instant::now();
            if now >= next_tick {
                let late = now - next_tick;
                self.stalled |= late > self.lease;
                next_tick = next_beat(if late > MAX_CATCH_UP { now } else { next_tick });
                if matches!(self.phase, Phase::Open | Phase::Leaving) && !self.stalled {
                    self.guarded(|stage| stage.tick(events, now, late));
                }
            }
            self.out.flush();
            self.lifeline.turns.fetch_add(1, Relaxed);
            let gauges = self.gauges();
            report.send_if_modified(|old| std::mem::replace(old, gauges) != gauges);
        }
    }

    pub fn gauges(&self) -> Gauges {
        Gauges {
            phase: self.phase,
            connected: self.room.connected(),
            seats_taken: self.room.seats_taken(),
            free_seats: if self.pacer.is_overloaded() { 0 } else { self.room.free_seats() },
            has_unsent_results: self.room.has_unsent_results(),
            stalled: self.stalled,
            tick_micros: self.pacer.slowest_tick.as_micros() as u32,
        }
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            self.phase = Phase::Broken;
            self.end_journal();
        }
    }

    fn tick(&mut self, events: &Receiver<Event>, now: Instant, late: Duration) {
        let mut events = events.try_iter().peekable();
        while events.peek().is_some() {
            self.take_in(events.by_ref().take(Room::PACKETS_AT_ONCE).collect(), now);
        }
        while let Some(event) = self.arriving.as_mut().and_then(|delay| delay.take_due(now)) {
            self.handle(event);
        }
        let inputs_read = Instant::now();
        self.room.simulate(now_ms(), &mut self.out);
        let rules_run = Instant::now();
        let frames = self.room.send_frames(self.pacer.must_thin(), &mut self.out);
        // Players should not wait for the copies below.
        self.out.flush();
        self.pacer.note_tick(late, [now, inputs_read, rules_run, Instant::now()], frames);

        if self.room.world().now().is_multiple_of(TICKS_PER_SECOND) {
            let results = self.room.results_so_far(now_ms());
            *self.lifeline.results.lock() = results;
        }
        if self.room.journal_ticks() >= self.journal_ticks {
            self.end_journal();
            self.start_journal();
        }
    }

    fn take_in(&mut self, events: Vec<Event>, now: Instant) {
        let packet_from = |event: &Event| match event {
            Event::Inbound(link, Inbound::Payload(Payload::Packet(_))) => Some(*link),
            _ => None,
        };
        self.room.expect_packets(events.iter().filter_map(packet_from));
        for event in events {
            match &mut self.arriving {
                // On average it has waited half a tick already.
                Some(delay) => delay.add(packet_from(&event).is_some(), event, now - TICK / 2),
                None => self.handle(event),
            }
        }
    }

    fn handle(&mut self, event: Event) {
        let Self { room, out, lifeline, .. } = self;
        match event {
            Event::Connected(arrival) => {
                let (id, (link, pass)) = (arrival.0.id(), *arrival);
                lifeline.closers.lock().insert(id, link.closer());
                out.outbox.insert(link);
                room.connect(id, pass, out);
            }
            Event::Inbound(link, Inbound::Payload(Payload::Packet(bytes))) => room.receive_packet(link, &bytes, out),
            Event::Inbound(link, Inbound::Payload(Payload::Message(bytes))) => room.receive_message(link, &bytes, out),
            Event::Inbound(link, Inbound::Closed) => {
                room.disconnect(link);
                out.outbox.remove(link);
                lifeline.closers.lock().remove(&link);
            }
        }
    }
}
