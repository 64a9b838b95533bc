use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::future::{BoxFuture, OptionFuture};
use prost::Message;
use throng_engine::{Action, Controls};
use throng_proto::v1::{
    Admission, ChatLine, CloseReason, Endpoint, Leave, Life, Respawn, ServerMessage, Welcome, client_message, hello,
    server_message,
};
use throng_sync::{Replica, Uplink};
use throng_transport::Payload;
use tokio::time::Interval;

use crate::seek::{Seeker, Welcomed, message};
use crate::{Api, Link, Transport};

const SILENCE: Duration = Duration::from_secs(1);
const SILENCE_CHECK: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A frame of this many bytes was applied to the replica.
    Frame(usize),
    /// [`Player::life`] changed.
    Life,
    /// A new connection took over, and [`Player::welcome`] is its.
    Resumed,
    Chat(ChatLine),
    Notice(String),
    /// The game's own message, as JSON.
    Game(String),
}

struct Search {
    outcome: BoxFuture<'static, Result<Welcomed, CloseReason>>,
    committed: Arc<AtomicBool>,
}

/// One seat, followed wherever its room goes. It only makes progress while [`Self::next`] is awaited.
pub struct Player {
    pub welcome: Welcome,
    pub endpoint: Endpoint,
    pub life: Life,
    pub replica: Replica,
    api: Api,
    transport: Transport,
    link: Option<Link>,
    early: VecDeque<Bytes>,
    search: Option<Search>,
    uplink: Uplink,
    /// The ended life after which another was asked for, and the look for it.
    respawning: Option<(String, u32)>,
    born: Instant,
    last_frame: Instant,
    silence_checks: Interval,
}

impl Player {
    pub async fn enter(api: &Api, admission: Admission, transport: Transport) -> Result<Self, CloseReason> {
        Self::connect(api, admission.endpoint.unwrap_or_default(), hello::Pass::Ticket(admission.ticket), transport)
            .await
    }

    pub async fn connect(
        api: &Api,
        endpoint: Endpoint,
        pass: hello::Pass,
        transport: Transport,
    ) -> Result<Self, CloseReason> {
        let welcomed =
            Seeker { api: api.clone(), transport, pass, committed: Arc::default() }.attempt(endpoint).await?;
        let mut silence_checks = tokio::time::interval(SILENCE_CHECK);
        silence_checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let (welcome, endpoint, life, replica, link, early, search, uplink, respawning) = Default::default();
        let (api, born) = (api.clone(), Instant::now());
        let mut player = Self {
            welcome,
            endpoint,
            life,
            replica,
            api,
            transport,
            link,
            early,
            search,
            uplink,
            respawning,
            born,
            last_frame: born,
            silence_checks,
        };
        player.adopt(welcomed);
        Ok(player)
    }

    /// The next thing to happen, or why the seat is lost. Safe to cancel.
    pub async fn next(&mut self) -> Result<Event, CloseReason> {
        loop {
            let received = match self.early.pop_front() {
                Some(frame) => Ok(Payload::Packet(frame)),
                None => tokio::select! {
                    biased;
                    Some(received) = OptionFuture::from(self.link.as_mut().map(Link::receive)) => received,
                    Some(outcome) = OptionFuture::from(self.search.as_mut().map(|search| &mut search.outcome)) => {
                        self.search = None;
                        self.adopt(outcome?);
                        return Ok(Event::Resumed);
                    }
                    _ = self.silence_checks.tick() => {
                        if self.last_frame.elapsed() < SILENCE {
                            self.silence_checks.reset_at((self.last_frame + SILENCE).into());
                        } else if self.search.is_none() {
                            self.seek(None);
                        }
                        continue;
                    }
                },
            };
            if let Some(event) = self.handle(received)? {
                return Ok(event);
            }
        }
    }

    pub fn hold(&mut self, controls: Controls) {
        self.uplink.hold(Controls { seen: self.replica.tick, ..controls });
    }

    pub fn act(&mut self, action: Action) {
        self.uplink.act(Action { seen: self.replica.tick, ..action });
    }

    /// Sends what [`Self::hold`] and [`Self::act`] were given.
    pub fn flush(&mut self) {
        if let Some(packet) = self.uplink.poll(&self.replica, self.born.elapsed()) {
            self.send(Payload::Packet(packet.into()));
        }
    }

    pub fn respawn(&mut self, look: u32) {
        self.respawning = Some((self.life.id.clone(), look));
        self.send(message(client_message::Kind::Respawn(Respawn { look })));
    }

    /// [`Self::next`] then reports the last life, and ends with [`CloseReason::Left`].
    pub fn leave(&mut self) {
        self.send(message(client_message::Kind::Leave(Leave {})));
    }

    pub fn tell(&mut self, kind: client_message::Kind) {
        self.send(message(kind));
    }

    /// Sends anything at all, as tests must.
    pub fn send(&mut self, payload: Payload) {
        if let Some(link) = &mut self.link {
            link.send(payload);
        }
    }

    fn handle(&mut self, received: Result<Payload, CloseReason>) -> Result<Option<Event>, CloseReason> {
        let committed = self.search.as_ref().is_some_and(|search| search.committed.load(Ordering::Relaxed));
        match received {
            Ok(Payload::Packet(frame)) => {
                if !self.replica.apply(&frame).or(Err(CloseReason::Malformed))? {
                    return Ok(None);
                }
                self.last_frame = Instant::now();
                self.search.take_if(|_| !committed);
                self.uplink.note_frame(&self.replica, self.last_frame - self.born);
                self.flush();
                return Ok(Some(Event::Frame(frame.len())));
            }
            Ok(Payload::Message(bytes)) => match ServerMessage::decode(bytes).or(Err(CloseReason::Malformed))?.kind {
                Some(server_message::Kind::Life(life)) => {
                    self.life = life;
                    return Ok(Some(Event::Life));
                }
                Some(server_message::Kind::Moving(endpoint)) => self.seek(Some(endpoint)),
                Some(server_message::Kind::Chat(line)) => return Ok(Some(Event::Chat(line))),
                Some(server_message::Kind::Notice(notice) | server_message::Kind::Announcement(notice)) => {
                    return Ok(Some(Event::Notice(notice)));
                }
                Some(server_message::Kind::Game(json)) => return Ok(Some(Event::Game(json))),
                Some(server_message::Kind::Welcome(_)) | None => {}
            },
            Err(CloseReason::Replaced) if committed => self.link = None,
            Err(reason) if reason.is_final() || reason == CloseReason::SeatGone => return Err(reason),
            Err(_) => {
                self.link = None;
                if self.search.is_none() {
                    self.seek(None);
                }
            }
        }
        Ok(None)
    }

    fn seek(&mut self, moving_to: Option<Endpoint>) {
        let (token, committed) = (self.welcome.resume_token.clone(), Arc::new(AtomicBool::new(moving_to.is_some())));
        let pass = hello::Pass::ResumeToken(token.clone());
        let seeker = Seeker { api: self.api.clone(), transport: self.transport, pass, committed: committed.clone() };
        self.search =
            Some(Search { outcome: Box::pin(seeker.seek(token, self.endpoint.clone(), moving_to)), committed });
    }

    fn adopt(&mut self, Welcomed { link, endpoint, welcome, early }: Welcomed) {
        self.replica = Replica::new(&welcome);
        self.uplink.welcome(welcome.last_action as u8);
        self.life = welcome.life.clone().unwrap_or_default();
        (self.link, self.endpoint, self.welcome, self.early) = (Some(link), endpoint, welcome, early.into());
        self.last_frame = Instant::now();
        if let Some((_, look)) = self.respawning.take().filter(|(after, _)| *after == self.life.id) {
            self.respawn(look);
        }
    }
}
