use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, Incoming};
use rustc_hash::FxHashSet;
use throng_engine::prefetch;
use throng_proto::v1::CloseReason;
use tokio::sync::Semaphore;

use super::Command;
use super::berth::{Berth, Prefetching};
use super::peer::Peer;
use super::routing::addressee;
use super::schedule::Schedule;
use super::socket::{Datagram, Socket};
use crate::gate::Gate;
use crate::link::{Carrier, Courier, slot};
use crate::{Limits, Link, LinkId, Outbound, Reception};

/// How long packets wait in the socket while someone connects.
const HANDSHAKE_WAIT: Duration = Duration::from_millis(1);
/// With nobody there, a packet wakes the worker, and commands wait this long.
const IDLE_WAIT: Duration = Duration::from_millis(200);
const MAX_STRAYS: usize = 512;
/// Even in a flood of them, timers must run.
const MAX_COMMANDS_AT_ONCE: usize = 4096;
const ROOMY_PACKET_BYTES: usize = 600;
/// A flood must not keep frames from going out.
const MAX_READING: Duration = Duration::from_millis(8);
/// With this many connecting, newcomers must first prove their address; with the second, they wait.
const HANDSHAKES_BEFORE_RETRY: usize = 256;
const MAX_HANDSHAKES: usize = 4096;
/// At exit, how long the reasons for closing are given to arrive.
const FAREWELL: Duration = Duration::from_millis(100);

pub struct Worker {
    endpoint: Endpoint,
    socket: Socket,
    number: usize,
    courier: Courier,
    workers: Vec<mpsc::Sender<Command>>,
    /// Limits the packets that this worker has passed on, and that still wait.
    strays: Arc<Semaphore>,
    reception: Arc<dyn Reception>,
    limits: Limits,
    /// Both by connection handle. The second stands apart, since all of it is read at every waking.
    berths: Vec<Berth>,
    due: Vec<Option<Instant>>,
    handshaking: FxHashSet<usize>,
    datagrams: Vec<Datagram>,
    /// One batch of packets, by connection handle and with where each lies; and those of them that cannot wait.
    routed: Vec<(usize, ConnectionEvent, Range<usize>)>,
    pressing: Vec<(usize, ConnectionEvent)>,
    scratch: Vec<u8>,
    schedule: Schedule,
}

impl Worker {
    pub fn new(
        endpoint: Endpoint,
        socket: Socket,
        (number, workers): (usize, Vec<mpsc::Sender<Command>>),
        reception: Arc<dyn Reception>,
        limits: Limits,
    ) -> Self {
        let (berths, due, handshaking, datagrams, routed, pressing, scratch) = Default::default();
        let own = workers[number].clone();
        Self {
            // The worker outlives every room, except at exit.
            courier: Arc::new(move |batch| drop(own.send(Command::Send(batch)))),
            strays: Arc::new(Semaphore::new(MAX_STRAYS)),
            schedule: Schedule::new(socket.buffer_bytes),
            endpoint,
            socket,
            number,
            workers,
            reception,
            limits,
            berths,
            due,
            handshaking,
            datagrams,
            routed,
            pressing,
            scratch,
        }
    }

    pub fn run(mut self, commands: &mpsc::Receiver<Command>) {
        let mut behind = false;
        loop {
            let first = commands.recv_timeout(if behind { Duration::ZERO } else { self.wait() }).ok();
            let began = Instant::now();
            behind = self.read_socket();
            self.schedule.note_reading(began);
            for command in first.into_iter().chain(commands.try_iter().take(MAX_COMMANDS_AT_ONCE)) {
                match command {
                    Command::Send(batch) => self.send(&batch),
                    Command::Stray(datagram, _permit) => {
                        let now = Instant::now();
                        self.route(datagram, now);
                        self.deliver(now);
                    }
                    Command::Stop => return self.stop(),
                }
            }
            self.serve_due();
            self.socket.flush();
        }
    }

    fn wait(&mut self) -> Duration {
        match (self.handshaking.len(), self.endpoint.open_connections()) {
            (_, 0) => {
                self.socket.wait_for_a_packet(IDLE_WAIT);
                Duration::ZERO
            }
            (0, players) => self.schedule.wait(players),
            _ => HANDSHAKE_WAIT,
        }
    }

    /// Returns whether it had to stop with packets still waiting.
    fn read_socket(&mut self) -> bool {
        let (mut datagrams, give_up) = (std::mem::take(&mut self.datagrams), Instant::now() + MAX_READING);
        let behind = loop {
            let more = self.socket.receive(&mut datagrams);
            let now = Instant::now();
            datagrams.drain(..).for_each(|datagram| self.route(datagram, now));
            self.deliver(now);
            if !more || now >= give_up {
                break more;
            }
        };
        self.datagrams = datagrams;
        behind
    }

    /// Finds whom a packet is for.
    fn route(&mut self, datagram: Datagram, now: Instant) {
        let elsewhere = addressee(&datagram.bytes).filter(|worker| *worker != self.number);
        if let Some(worker) = elsewhere.and_then(|worker| self.workers.get(worker)) {
            if let Ok(permit) = self.strays.clone().try_acquire_owned() {
                drop(worker.send(Command::Stray(datagram, permit)));
            }
            return;
        }
        let Datagram { from, to, ecn, bytes } = datagram;
        let place = bytes.as_ptr().addr()..bytes.as_ptr_range().end.addr();
        self.scratch.clear();
        match self.endpoint.handle(now, from, to, ecn, bytes, &mut self.scratch) {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                prefetch(&self.berths[slot]);
                self.routed.push((slot, event, place));
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(incoming, now),
            Some(DatagramEvent::Response(transmit)) => self.socket.send(&transmit, &self.scratch),
            None => {}
        }
    }

    fn deliver(&mut self, now: Instant) {
        let Self { routed, pressing, berths, due, .. } = self;
        for (slot, packet, place) in routed.drain(..) {
            pressing.extend(berths[slot].set_aside(packet, place).map(|packet| (slot, packet)));
        }
        let mut packets = pressing.drain(..);
        while let Some((slot, packet)) = packets.next() {
            let mut next =
                packets.as_slice().first().map(|(next, _)| berths[*next].prefetch(false)).unwrap_or_default();
            berths[slot].catch_up(now);
            next.go_on();
            if berths[slot].receive(packet, now) {
                due[slot] = Some(now);
            }
            next.go_on();
        }
    }

    fn accept(&mut self, incoming: Incoming, now: Instant) {
        if self.handshaking.len() >= MAX_HANDSHAKES {
            return self.endpoint.ignore(incoming);
        }
        if self.handshaking.len() >= HANDSHAKES_BEFORE_RETRY && !incoming.remote_address_validated() {
            return match self.endpoint.retry(incoming, &mut self.scratch) {
                Ok(transmit) => self.socket.send(&transmit, &self.scratch),
                Err(refused) => self.endpoint.ignore(refused.into_incoming()),
            };
        }
        match self.endpoint.accept(incoming, now, &mut self.scratch, None) {
            Ok((ConnectionHandle(slot), quic)) => {
                let link = Link::new(slot, Carrier::Shared(self.courier.clone()));
                let id = link.id();
                if slot >= self.berths.len() {
                    self.berths.resize_with(slot + 1, Berth::default);
                    self.due.resize(slot + 1, None);
                }
                let gate = Gate::new(link, "webtransport", self.reception.clone(), self.limits, now);
                (self.berths[slot], self.due[slot]) = (Berth::new(Peer::new(id, quic, gate)), Some(now));
                self.handshaking.insert(slot);
            }
            Err(error) => error.response.iter().for_each(|transmit| self.socket.send(transmit, &self.scratch)),
        }
    }

    fn send(&mut self, batch: &[(LinkId, Outbound)]) {
        let runs = Vec::from_iter(batch.chunk_by(|a, b| a.0 == b.0));
        for (at, run) in runs.iter().enumerate() {
            let berth = |ahead: usize| runs.get(at + ahead).map(|run| &self.berths[slot(run[0].0)]);
            berth(3).inspect(|later| prefetch(*later));
            let next = berth(1).map(|next| next.prefetch(true)).unwrap_or_default();
            let (link, now) = (run[0].0, Instant::now());
            if let Some(peer) = self.berths[slot(link)].peer.as_mut().filter(|peer| peer.link == link) {
                run.iter().for_each(|(_, outbound)| peer.send(outbound, now));
                self.serve(slot(link), now, next);
            }
        }
    }

    fn serve_due(&mut self) {
        let now = Instant::now();
        for slot in 0..self.due.len() {
            if self.due[slot].is_some_and(|due| due <= now) {
                self.serve(slot, Instant::now(), Prefetching::default());
            }
        }
    }

    /// Runs a connection's timers, and sends all that it may.
    fn serve(&mut self, slot: usize, now: Instant, mut next: Prefetching) {
        let Some(peer) = self.berths[slot].catch_up(now) else { return };
        next.go_on();
        peer.handle_timers(now);
        next.go_on();
        while let Some(event) = peer.quic.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(ConnectionHandle(slot), event) {
                peer.quic.handle_event(answer);
            }
        }
        if !self.handshaking.is_empty() && (!peer.is_handshaking() || peer.quic.is_drained()) {
            self.handshaking.remove(&slot);
        }
        if peer.quic.is_drained() {
            (self.berths[slot], self.due[slot]) = (Berth::default(), None);
            return;
        }
        self.scratch.clear();
        while let Some(transmit) = peer.quic.poll_transmit(now, 1, &mut self.scratch) {
            self.socket.send(&transmit, &self.scratch);
            self.scratch.clear();
            // Anything else that was waiting would have shared the packet, so asking again is wasted time.
            if transmit.size < ROOMY_PACKET_BYTES && peer.can_wait() {
                break;
            }
        }
        self.due[slot] = Some(peer.due(now));
        self.berths[slot].rest();
    }

    fn stop(mut self) {
        self.tell_everyone(|peer, now| peer.close(CloseReason::Moved, now));
        if self.endpoint.open_connections() > 0 {
            std::thread::sleep(FAREWELL);
        }
        self.tell_everyone(Peer::hang_up);
    }

    fn tell_everyone(&mut self, tell: impl Fn(&mut Peer, Instant)) {
        for slot in 0..self.berths.len() {
            let now = Instant::now();
            self.berths[slot].peer.iter_mut().for_each(|peer| tell(peer, now));
            self.serve(slot, now, Prefetching::default());
        }
        self.socket.flush();
    }
}
