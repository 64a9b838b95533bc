//! One load-test player, from signing in to leaving.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use throng_client::{Api, Event, Player, Transport};
use throng_engine::Tick;
use throng_proto::v1::{CloseReason, Life, RoundPhase};
use throng_room::ConfiguredGame;
use tokio::sync::Semaphore;
use tokio::time::{MissedTickBehavior, interval_at, timeout};
use tokio_util::sync::CancellationToken;

use crate::behaviour::{Behaviour, Profile};
use crate::look::Look;
use crate::tally::{Experience, Tally};

const FIRST_FRAME_TIMEOUT: Duration = Duration::from_secs(10);
const LEAVE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Crowd {
    pub api: Api,
    pub game: String,
    /// Whether the game is played in rounds.
    pub queues: bool,
    pub rules: Option<Arc<ConfiguredGame>>,
    pub transport: Transport,
    pub profile: Profile,
    pub joins: Semaphore,
    pub tally: Tally,
    pub stop: CancellationToken,
    /// Bots look around before any of them leaves.
    pub ending: AtomicBool,
    pub over: CancellationToken,
}

struct Bot {
    crowd: Arc<Crowd>,
    player: Player,
    seen: Experience,
    /// The last that the bot knew, to compare with what it gets back after a break.
    life: Life,
    score: u32,
    tick: Tick,
    last_frame: Instant,
}

pub async fn play(crowd: Arc<Crowd>, number: u32) {
    let player = match crowd.stop.run_until_cancelled(join(&crowd, number)).await {
        Some(Ok((player, took))) => {
            crowd.tally.note_join(took, &player.welcome.room_id);
            player
        }
        Some(Err(reason)) => return crowd.tally.note_failure(reason),
        None => return,
    };
    let (life, tick) = (player.life.clone(), player.replica.tick);
    let mut bot = Bot { crowd, player, seen: Experience::default(), life, score: 0, tick, last_frame: Instant::now() };
    if let Err(reason) = bot.play_on(number).await {
        bot.note_drop(&reason);
    }
    bot.crowd.tally.add(bot.seen);
}

async fn join(crowd: &Crowd, number: u32) -> Result<(Player, Duration), String> {
    let (_turn, began) = (crowd.joins.acquire().await, Instant::now());
    let refusal = |status: tonic::Status| status.message().to_owned();
    // On one connection the crowd would come in single file, which no real rush does.
    let api = crowd.api.apart();
    let identity = api.guest(&format!("Load {number}"), true).await.map_err(refusal)?;
    let (api, look) = (api.with_token(&identity.token), number % 3);
    let admission = if crowd.queues { api.queue(&crowd.game, look).await } else { api.join(&crowd.game, look).await };
    let entering = Player::enter(&crowd.api, admission.map_err(refusal)?, crowd.transport);
    let mut player = entering.await.map_err(CloseReason::sentence)?;
    timeout(FIRST_FRAME_TIMEOUT, player.next()).await.or(Err("No frame came."))?.map_err(CloseReason::sentence)?;
    Ok((player, began.elapsed()))
}

impl Bot {
    /// One who is out of a round watches it to the end, and then queues for another.
    async fn play_on(&mut self, number: u32) -> Result<(), String> {
        let crowd = self.crowd.clone();
        loop {
            self.note_life();
            self.run(number).await.map_err(CloseReason::sentence)?;
            drop(timeout(LEAVE_TIMEOUT, self.leave()).await);
            if crowd.over.is_cancelled() {
                return Ok(());
            }
            let Some(joined) = crowd.over.run_until_cancelled(Box::pin(join(&crowd, number))).await else {
                return Ok(());
            };
            self.player = joined?.0;
            (self.tick, self.last_frame) = (self.player.replica.tick, Instant::now());
        }
    }

    fn round_is_over(&self) -> bool {
        self.player.replica.round.as_ref().is_some_and(|round| round.phase() == RoundPhase::Over)
    }

    async fn run(&mut self, number: u32) -> Result<(), CloseReason> {
        let (crowd, mut behaviour) = (self.crowd.clone(), Behaviour::new(number.into()));
        let period = crowd.profile.period();
        let mut turns =
            interval_at((Instant::now() + period.mul_f32(behaviour.random.between(0.0, 1.0))).into(), period);
        turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let acts = self.player.welcome.game.as_ref().is_some_and(|game| !game.actions.is_empty());
        let (mut fallen, mut held) = (false, None);
        while !crowd.over.is_cancelled() && !self.round_is_over() {
            if crowd.ending.load(Relaxed) && self.seen.look.is_none() {
                self.seen.look = Look::around(&self.player);
            }
            tokio::select! {
                event = self.player.next() => self.note(event?),
                _ = turns.tick() => {
                    // A turn later than the death, so that it usually sees its result saved.
                    if !crowd.queues && self.life.outcome.is_some() && std::mem::replace(&mut fallen, true) {
                        self.player.respawn(0);
                    }
                    fallen &= self.life.outcome.is_some();
                    if let Some(decision) = behaviour.decide(crowd.profile, crowd.rules.as_deref(), &self.player.replica) {
                        // A page sends its controls only when they change. The fixed workloads send at a fixed rate.
                        if held.replace(decision.controls) != Some(decision.controls) || crowd.profile != Profile::Bot {
                            self.player.hold(decision.controls);
                        }
                        decision.action.filter(|_| acts).inspect(|action| self.player.act(*action));
                        self.player.flush();
                    }
                }
            }
        }
        self.seen.longest_gap = self.seen.longest_gap.max(self.last_frame.elapsed());
        Ok(())
    }

    async fn leave(&mut self) {
        self.player.leave();
        while let Ok(event) = self.player.next().await {
            self.note_life();
            if event == Event::Resumed {
                self.player.leave();
            }
        }
    }

    fn note(&mut self, event: Event) {
        match event {
            Event::Frame(bytes) => return self.note_frame(bytes),
            Event::Life | Event::Chat(_) | Event::Notice(_) | Event::Game(_) => {}
            Event::Resumed => self.note_return(),
        }
        self.note_life();
    }

    fn note_frame(&mut self, bytes: usize) {
        let (replica, now) = (&self.player.replica, Instant::now());
        if self.crowd.tally.note_frame(bytes) {
            self.seen.longest_gap = self.seen.longest_gap.max(now - self.last_frame);
            self.seen.ticks += u64::from(replica.tick.saturating_sub(self.tick));
            self.seen.thinned |= replica.own.thinned;
            self.seen.watched += now - self.last_frame;
        }
        (self.last_frame, self.tick) = (now, replica.tick);
        self.score = if replica.own.avatar.is_some() { replica.own.score } else { 0 };
    }

    fn note_life(&mut self) {
        if self.life.id != self.player.life.id {
            self.score = 0;
        }
        self.life = self.player.life.clone();
        // A round has yet to start.
        if self.life.id.is_empty() {
            return;
        }
        let seen = self.seen.lives.entry(self.life.id.clone()).or_default();
        if let Some(outcome) = &self.life.outcome {
            seen.score = seen.score.max(Some(outcome.score));
            seen.saved = seen.saved.max(outcome.saved.then_some(outcome.score));
        }
    }

    fn note_return(&mut self) {
        let welcome = &self.player.welcome;
        self.seen.resumes += 1;
        self.seen.rewound_ticks = self.seen.rewound_ticks.max(self.tick.saturating_sub(welcome.tick));
        let same = (self.player.life.id == self.life.id || self.life.id.is_empty()) && welcome.score >= self.score;
        // It had asked for another life, and the answer went to the old connection.
        let respawned = self.life.outcome.is_some() && !self.seen.lives.contains_key(&self.player.life.id);
        self.tick = welcome.tick;
        if !same && !respawned {
            self.note_drop("It came back to an earlier life or a lower score.");
        }
    }

    fn note_drop(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.seen.dropped, true) {
            self.crowd.tally.note_drop(reason);
        }
    }
}
