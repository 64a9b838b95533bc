use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use quinn_proto::{Connection, ConnectionEvent, Event, StreamEvent, VarInt};
use throng_proto::v1::CloseReason;

use super::http3::Session;
use super::streams::send_settings;
use crate::gate::Gate;
use crate::meter::Direction;
use crate::{LinkId, Outbound};

/// How long the reason for a close is given to arrive.
const LINGER: Duration = Duration::from_secs(1);
/// Longer than the wait between frames, so that in play only frames make a connection send.
const PATIENCE: Duration = Duration::from_millis(250);
const H3_NO_ERROR: VarInt = VarInt::from_u32(0x100);

/// One QUIC connection, and the session on it.
pub struct Peer {
    pub link: LinkId,
    pub quic: Connection,
    session: Session,
    /// Gone once the session is closed.
    gate: Option<Gate>,
    close_at: Option<Instant>,
    /// What `quinn-proto` reports while no datagram waits, which is less than it was given.
    space_when_empty: usize,
}

impl Peer {
    pub fn new(link: LinkId, mut quic: Connection, gate: Gate) -> Self {
        let space_when_empty = quic.datagrams().send_buffer_space();
        Self { link, quic, session: Session::default(), gate: Some(gate), close_at: None, space_when_empty }
    }

    pub fn is_handshaking(&self) -> bool {
        self.gate.as_ref().is_some_and(|gate| !gate.is_admitted())
    }

    /// Whether it has nothing to send but acknowledgements, which can wait for the next frame.
    pub fn can_wait(&mut self) -> bool {
        self.gate.as_ref().is_some_and(Gate::is_admitted)
            && self.quic.datagrams().send_buffer_space() == self.space_when_empty
    }

    /// When it next needs attention, if nothing is sent or received before.
    pub fn due(&mut self, now: Instant) -> Instant {
        let timer = if self.can_wait() { None } else { self.quic.poll_timeout() };
        timer.map_or(now + PATIENCE, |timer| timer.min(now + PATIENCE))
    }

    pub fn receive(&mut self, event: ConnectionEvent, now: Instant) {
        self.quic.handle_event(event);
        self.handle_events(now);
    }

    pub fn send(&mut self, outbound: &Outbound, now: Instant) {
        let Some(gate) = &mut self.gate else { return };
        let outcome = match outbound {
            Outbound::Payload(payload) => {
                gate.meter.count(Direction::Out, payload);
                self.session.send(&mut self.quic, payload)
            }
            Outbound::Close(reason) => Err(*reason),
        };
        outcome.unwrap_or_else(|reason| self.close(reason, now));
    }

    pub fn handle_timers(&mut self, now: Instant) {
        self.quic.handle_timeout(now);
        self.handle_events(now);
        if let Some(Err(reason)) = self.gate.as_ref().map(|gate| gate.check_deadline(now)) {
            self.close(reason, now);
        }
        if self.close_at.take_if(|at| *at <= now).is_some() {
            self.hang_up(now);
        }
    }

    pub fn close(&mut self, reason: CloseReason, now: Instant) {
        if let Some(mut gate) = self.gate.take() {
            gate.meter.reason = reason;
            let told = !self.quic.is_closed() && self.session.close(&mut self.quic, reason);
            self.close_at = Some(if told { now + LINGER } else { now });
        }
    }

    pub fn hang_up(&mut self, now: Instant) {
        self.quic.close(now, H3_NO_ERROR, bytes::Bytes::new());
    }

    fn handle_events(&mut self, now: Instant) {
        while let Some(event) = self.quic.poll() {
            self.handle_event(&event, now).unwrap_or_else(|reason| self.close(reason, now));
        }
    }

    fn handle_event(&mut self, event: &Event, now: Instant) -> Result<(), CloseReason> {
        let Some(gate) = &mut self.gate else { return Ok(()) };
        match event {
            Event::Connected => send_settings(&mut self.quic)?,
            Event::ConnectionLost { .. } => return Err(CloseReason::Unspecified),
            Event::DatagramReceived => {
                while let Some(datagram) = self.quic.datagrams().recv() {
                    gate.receive(self.session.unwrap_datagram(datagram)?, now)?;
                }
            }
            Event::Stream(StreamEvent::Opened { .. } | StreamEvent::Readable { .. }) => {
                let mut messages = 0;
                let deliver = |payload| {
                    messages += 1;
                    gate.receive(payload, now)
                };
                // This parses a stranger's headers on a thread that every player shares.
                let read = || self.session.read(&mut self.quic, deliver);
                catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(CloseReason::Malformed))?;
                // Bytes that complete no message count against the rate too.
                if messages == 0 {
                    gate.charge(now)?;
                }
            }
            Event::Stream(StreamEvent::Writable { .. }) => self.session.write_unsent(&mut self.quic),
            _ => {}
        }
        Ok(())
    }
}
