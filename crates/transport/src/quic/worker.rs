use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, Incoming};
use throng_engine::prefetch;
use throng_proto::v1::CloseReason;
use tokio::sync::Semaphore;

use super::Command;
use super::keys::KeyPlaces;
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
/// The smallest packet that can hold an input. A smaller one is nearly always a bare acknowledgement; a
/// message as short as that waits for the next frame.
const MIN_INPUT_BYTES: usize = 40;
const MAX_STRAYS: usize = 512;
/// Even in a flood of them, timers must run.
const MAX_COMMANDS_AT_ONCE: usize = 4096;
const MAX_SET_ASIDE: usize = 4;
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
    /// All four by connection handle. The last three stand apart so that using them reads little memory.
    peers: Vec<Option<Box<Peer>>>,
    /// Reaching a connection's state costs more than an acknowledgement does. So while it has nothing
    /// to send, they are set aside until it is next in the processor's cache.
    set_aside: Vec<Option<Vec<ConnectionEvent>>>,
    due: Vec<Option<Instant>>,
    keys: Vec<KeyPlaces>,
    handshaking: Vec<LinkId>,
    datagrams: Vec<Datagram>,
    /// One batch of packets, by connection handle.
    routed: Vec<(usize, ConnectionEvent)>,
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
        let (peers, set_aside, due, keys, handshaking, datagrams, routed, scratch) = Default::default();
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
            peers,
            set_aside,
            due,
            keys,
            handshaking,
            datagrams,
            routed,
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
        let peers = &self.peers;
        self.handshaking
            .retain(|link| peers[slot(*link)].as_ref().is_some_and(|p| p.link == *link && p.is_handshaking()));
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
        let (small, Datagram { from, to, ecn, bytes }) = (datagram.bytes.len() < MIN_INPUT_BYTES, datagram);
        self.scratch.clear();
        match self.endpoint.handle(now, from, to, ecn, bytes, &mut self.scratch) {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                if let Some(aside) = self.set_aside[slot].as_mut().filter(|aside| small && aside.len() < MAX_SET_ASIDE)
                {
                    return aside.push(event);
                }
                self.routed.push((slot, event));
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(incoming, now),
            Some(DatagramEvent::Response(transmit)) => self.socket.send(&transmit, &self.scratch),
            None => {}
        }
    }

    fn deliver(&mut self, now: Instant) {
        let mut routed = std::mem::take(&mut self.routed);
        let mut events = routed.drain(..);
        while let Some((slot, event)) = events.next() {
            events.as_slice().first().inspect(|(next, _)| self.prefetch(*next));
            if self.catch_up(slot, Some(event), now).is_some_and(|peer| !peer.can_wait()) {
                self.due[slot] = Some(now);
            }
        }
        drop(events);
        self.routed = routed;
    }

    /// Waiting for a connection's state to come from memory takes longer than all that is done with it.
    fn prefetch(&self, slot: usize) {
        self.peers[slot].iter().for_each(|peer| prefetch::<Peer>(&raw const **peer));
        self.keys[slot].prefetch();
        self.set_aside[slot].iter().flatten().for_each(|event| prefetch(event));
    }

    fn catch_up(&mut self, slot: usize, newest: Option<ConnectionEvent>, now: Instant) -> Option<&mut Peer> {
        let peer = self.peers[slot].as_mut()?;
        let events = self.set_aside[slot].iter_mut().flat_map(|aside| aside.drain(..)).chain(newest);
        self.keys[slot].follow(|| events.for_each(|event| peer.receive(event, now)));
        Some(peer)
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
        let mut keys = KeyPlaces::default();
        let accept = || self.endpoint.accept(incoming, now, &mut self.scratch, None).map_err(|error| error.response);
        match keys.follow(accept) {
            Ok((ConnectionHandle(slot), quic)) => {
                let link = Link::new(slot, Carrier::Shared(self.courier.clone()));
                let id = link.id();
                if slot >= self.peers.len() {
                    self.peers.resize_with(slot + 1, || None);
                    self.set_aside.resize_with(slot + 1, || None);
                    self.due.resize(slot + 1, None);
                    self.keys.resize(slot + 1, keys);
                }
                self.keys[slot] = keys;
                let gate = Gate::new(link, "webtransport", self.reception.clone(), self.limits, now);
                (self.peers[slot], self.due[slot]) = (Some(Box::new(Peer::new(id, quic, gate))), Some(now));
                self.handshaking.push(id);
            }
            Err(response) => response.iter().for_each(|transmit| self.socket.send(transmit, &self.scratch)),
        }
    }

    fn send(&mut self, batch: &[(LinkId, Outbound)]) {
        let mut runs = batch.chunk_by(|a, b| a.0 == b.0).peekable();
        while let Some(run) = runs.next() {
            runs.peek().inspect(|next| self.prefetch(slot(next[0].0)));
            let (link, now) = (run[0].0, Instant::now());
            if let Some(peer) = self.peers[slot(link)].as_mut().filter(|peer| peer.link == link) {
                run.iter().for_each(|(_, outbound)| peer.send(outbound, now));
                self.serve(slot(link), now);
            }
        }
    }

    fn serve_due(&mut self) {
        let now = Instant::now();
        for slot in 0..self.due.len() {
            if self.due[slot].is_some_and(|due| due <= now) {
                self.serve(slot, Instant::now());
            }
        }
    }

    /// Runs a connection's timers, and sends all that it may.
    fn serve(&mut self, slot: usize, now: Instant) {
        self.catch_up(slot, None, now);
        let Some(peer) = &mut self.peers[slot] else { return };
        peer.handle_timers(now);
        while let Some(event) = peer.quic.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(ConnectionHandle(slot), event) {
                peer.quic.handle_event(answer);
            }
        }
        if peer.quic.is_drained() {
            (self.peers[slot], self.set_aside[slot], self.due[slot]) = (None, None, None);
            return;
        }
        self.scratch.clear();
        while let Some(transmit) = self.keys[slot].follow(|| peer.quic.poll_transmit(now, 1, &mut self.scratch)) {
            self.socket.send(&transmit, &self.scratch);
            self.scratch.clear();
            // Anything else that was waiting would have shared the packet, so asking again is wasted time.
            if transmit.size < ROOMY_PACKET_BYTES && peer.can_wait() {
                break;
            }
        }
        self.due[slot] = Some(peer.due(now));
        self.set_aside[slot] =
            peer.can_wait().then(|| self.set_aside[slot].take().unwrap_or_else(|| Vec::with_capacity(2)));
    }

    fn stop(mut self) {
        self.tell_everyone(|peer, now| peer.close(CloseReason::Moved, now));
        if self.endpoint.open_connections() > 0 {
            std::thread::sleep(FAREWELL);
        }
        self.tell_everyone(Peer::hang_up);
    }

    fn tell_everyone(&mut self, tell: impl Fn(&mut Peer, Instant)) {
        for slot in 0..self.peers.len() {
            let now = Instant::now();
            self.peers[slot].iter_mut().for_each(|peer| tell(peer, now));
            self.serve(slot, now);
        }
        self.socket.flush();
    }
}
