//! As much of HTTP/3 as one WebTransport session needs, with one stream of messages in it.

use bytes::{Buf, BufMut, Bytes};
use quinn_proto::{Connection, Dir, Side, StreamId};
use smallvec::SmallVec;
use throng_proto::v1::CloseReason;
use web_transport_proto::{
    Capsule, ConnectError, ConnectRequest, ConnectResponse, Frame, Settings, SettingsError, StreamUni, VarInt,
};

use super::streams::{read_arrived, write_whole};
use crate::{MAX_INBOUND_BYTES, Payload};

/// A browser opens five, and perhaps some to test that unknown kinds are tolerated.
const MAX_STREAMS: usize = 12;
/// For SETTINGS and for the request's headers.
const MAX_HANDSHAKE_BYTES: usize = 8 * 1024;
/// Messages waiting for a client that does not read them.
const MAX_UNSENT_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unknown,
    /// What arrives is thrown away.
    Ignored,
    /// The session lasts as long as this stream.
    Connect,
    Messages,
}

struct Stream {
    id: StreamId,
    role: Role,
    unread: Vec<u8>,
}

#[derive(Default)]
pub struct Session {
    streams: Vec<Stream>,
    settings_received: bool,
    accepted: bool,
    /// What every datagram starts with: a quarter of the CONNECT stream's id.
    prefix: SmallVec<u8, 8>,
    unsent: Vec<u8>,
}

impl Session {
    /// Reads every stream, and passes on the messages that are complete.
    pub fn read(
        &mut self,
        quic: &mut Connection,
        mut deliver: impl FnMut(Payload) -> Result<(), CloseReason>,
    ) -> Result<(), CloseReason> {
        for direction in [Dir::Uni, Dir::Bi] {
            while let Some(id) = quic.streams().accept(direction) {
                self.streams.push(Stream { id, role: Role::Unknown, unread: Vec::new() });
            }
        }
        if self.streams.len() > MAX_STREAMS {
            return Err(CloseReason::Flooding);
        }
        for at in 0..self.streams.len() {
            let ended = read_arrived(quic, self.streams[at].id, &mut self.streams[at].unread);
            self.digest(at, &mut deliver)?;
            if ended && matches!(self.streams[at].role, Role::Connect | Role::Messages) {
                return Err(CloseReason::Unspecified);
            }
        }
        // The request may not be answered before the client's SETTINGS are known.
        if let Some(connect) = self.stream(Role::Connect).filter(|_| self.settings_received && !self.accepted) {
            let mut bytes = Vec::new();
            ConnectResponse::default().encode(&mut bytes).or(Err(CloseReason::Malformed))?;
            write_whole(quic, connect, &bytes)?;
            self.accepted = true;
        }
        Ok(())
    }

    pub fn unwrap_datagram(&self, mut datagram: Bytes) -> Result<Payload, CloseReason> {
        if !self.accepted || !datagram.starts_with(&self.prefix) {
            return Err(CloseReason::Malformed);
        }
        datagram.advance(self.prefix.len());
        Ok(Payload::Packet(datagram))
    }

    pub fn send(&mut self, quic: &mut Connection, payload: &Payload) -> Result<(), CloseReason> {
        match payload {
            Payload::Packet(bytes) => {
                // When the buffer is full the oldest are dropped, and repaired as if lost.
                let datagram = [&self.prefix[..], bytes].concat().into();
                quic.datagrams().send(datagram, true).or(Err(CloseReason::Unspecified))
            }
            Payload::Message(_) if self.unsent.len() > MAX_UNSENT_BYTES => Err(CloseReason::TimedOut),
            Payload::Message(bytes) => {
                self.unsent.put_u16_le(bytes.len().try_into().or(Err(CloseReason::Unspecified))?);
                self.unsent.extend_from_slice(bytes);
                self.write_unsent(quic);
                Ok(())
            }
        }
    }

    /// It goes on until a write is refused, since only then does `quinn-proto` say when there is room again.
    pub fn write_unsent(&mut self, quic: &mut Connection) {
        while let Some(id) = self.stream(Role::Messages).filter(|_| !self.unsent.is_empty())
            && let Ok(written) = quic.send_stream(id).write(&self.unsent)
        {
            self.unsent = self.unsent.split_off(written);
        }
    }

    /// Tells the client why the session ends, if it has begun. QUIC must stay open for that to arrive.
    pub fn close(&self, quic: &mut Connection, reason: CloseReason) -> bool {
        let Some(connect) = self.stream(Role::Connect).filter(|_| self.accepted) else { return false };
        let (mut capsule, mut frame) = (Vec::new(), Vec::new());
        Capsule::CloseWebTransportSession { code: reason as u32, reason: reason.sentence().into() }
            .encode(&mut capsule);
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
        frame.append(&mut capsule);
        write_whole(quic, connect, &frame).is_ok() && quic.send_stream(connect).finish().is_ok()
    }

    fn digest(
        &mut self,
        at: usize,
        deliver: &mut impl FnMut(Payload) -> Result<(), CloseReason>,
    ) -> Result<(), CloseReason> {
        if self.streams[at].role == Role::Unknown {
            self.identify(at)?;
        }
        let stream = &mut self.streams[at];
        match stream.role {
            Role::Unknown if stream.unread.len() > MAX_HANDSHAKE_BYTES => return Err(CloseReason::Oversized),
            Role::Unknown => {}
            Role::Ignored | Role::Connect => stream.unread = Vec::new(),
            Role::Messages => stream.deliver_messages(deliver)?,
        }
        Ok(())
    }

    fn stream(&self, role: Role) -> Option<StreamId> {
        self.streams.iter().find(|stream| stream.role == role).map(|stream| stream.id)
    }

    /// Gives a stream its role, once enough of it has arrived. The decoders consume even incomplete
    /// input, so each gets a copy of the slice.
    fn identify(&mut self, at: usize) -> Result<(), CloseReason> {
        let Stream { id, unread, .. } = &self.streams[at];
        let mut rest = &unread[..];
        let Ok(kind) = VarInt::decode(&mut rest) else { return Ok(()) };
        let role = match id.dir() {
            Dir::Uni if StreamUni(kind) != StreamUni::CONTROL => Role::Ignored,
            Dir::Uni => match Settings::decode(&mut &unread[..]) {
                Err(SettingsError::UnexpectedEnd) => return Ok(()),
                Ok(settings) if settings.supports_webtransport() > 0 => {
                    self.settings_received = true;
                    Role::Ignored
                }
                _ => return Err(CloseReason::Malformed),
            },
            Dir::Bi if Frame(kind) == Frame::WEBTRANSPORT => match VarInt::decode(&mut rest) {
                Err(_) => return Ok(()),
                Ok(_) if self.accepted => Role::Messages,
                Ok(_) => return Err(CloseReason::Malformed),
            },
            Dir::Bi => match ConnectRequest::decode(&mut &unread[..]) {
                Err(ConnectError::UnexpectedEnd) => return Ok(()),
                Err(_) => return Err(CloseReason::Malformed),
                Ok(_) => {
                    let mut prefix = Vec::new();
                    VarInt::from_u32(id.index() as u32).encode(&mut prefix);
                    self.prefix = prefix[..].into();
                    Role::Connect
                }
            },
        };
        if role != Role::Ignored && self.stream(role).is_some() {
            return Err(CloseReason::Malformed);
        }
        self.streams[at] = Stream { id: *id, role, unread: rest.to_vec() };
        Ok(())
    }
}

impl Stream {
    fn deliver_messages(
        &mut self,
        deliver: &mut impl FnMut(Payload) -> Result<(), CloseReason>,
    ) -> Result<(), CloseReason> {
        let mut rest = &self.unread[..];
        while let Some((length, body)) = rest.split_first_chunk() {
            let length = usize::from(u16::from_le_bytes(*length));
            if length > MAX_INBOUND_BYTES {
                return Err(CloseReason::Oversized);
            }
            let Some((message, after)) = body.split_at_checked(length) else { break };
            deliver(Payload::Message(Bytes::copy_from_slice(message)))?;
            rest = after;
        }
        self.unread = rest.to_vec();
        Ok(())
    }
}

/// Reads pieces of a client's streams as a session would, with no connection, for the fuzzer. Streams with
/// odd numbers go one way.
pub fn read_streams<'a>(pieces: impl Iterator<Item = (u8, &'a [u8])>) -> Result<(), CloseReason> {
    let stream = |number: usize| {
        let id = StreamId::new(Side::Client, [Dir::Bi, Dir::Uni][number % 2], number as u64 / 2);
        Stream { id, role: Role::Unknown, unread: Vec::new() }
    };
    let mut session = Session { streams: (0..MAX_STREAMS).map(stream).collect(), ..Session::default() };
    for (number, bytes) in pieces {
        let at = usize::from(number) % MAX_STREAMS;
        session.streams[at].unread.extend_from_slice(bytes);
        session.digest(at, &mut |_| Ok(()))?;
        session.accepted = session.settings_received && session.stream(Role::Connect).is_some();
    }
    Ok(())
}
