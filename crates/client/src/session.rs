//! The client's end of a WebTransport session, with its one stream of messages.

use anyhow::{Context, bail, ensure};
use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{Dir, Event, StreamEvent, StreamId};
use throng_proto::v1::CloseReason;
use throng_transport::Payload;
use throng_transport::streams::{read_arrived, send_settings, write_whole};
use url::Url;
use web_transport_proto::{Capsule, ConnectError, ConnectRequest, ConnectResponse, Frame};

use crate::link::close_reason;
use crate::pinning::pinned;
use crate::quic::Quic;

/// The request goes on the first stream, whose id names the session on every datagram and later stream.
const SESSION_ID: u8 = 0;

pub struct Session {
    quic: Quic,
    request: StreamId,
    messages: StreamId,
    unread: BytesMut,
    /// What follows the response, which is the reason for closing.
    farewell: Vec<u8>,
    closed: Option<CloseReason>,
}

impl Session {
    pub async fn open(url: Url, certificate_hashes: &[Vec<u8>]) -> anyhow::Result<Self> {
        let server = *url.socket_addrs(|| None)?.first().context("the shard's host has no address")?;
        let mut quic = Quic::dial(server, pinned(certificate_hashes)?).await?;
        // A shard opens its control stream once the handshake is done, with the settings that a browser waits for.
        while quic.connection.streams().accept(Dir::Uni).is_none() {
            if let Event::Connected = handshake_event(&mut quic).await? {
                send_settings(&mut quic.connection).ok().context("the shard gave no stream for settings")?;
                quic.transmit();
            }
        }
        let mut bytes = Vec::new();
        ConnectRequest::new(url).encode(&mut bytes)?;
        let request = open_stream(&mut quic, &bytes)?;
        quic.transmit();
        let farewell = read_response(&mut quic, request).await?;
        bytes.clear();
        Frame::WEBTRANSPORT.encode(&mut bytes);
        bytes.push(SESSION_ID);
        let messages = open_stream(&mut quic, &bytes)?;
        Ok(Self { quic, request, messages, unread: BytesMut::new(), farewell, closed: None })
    }

    pub fn send(&mut self, payload: &Payload) {
        self.quic.run_waiting_timer();
        let connection = &mut self.quic.connection;
        match payload {
            Payload::Packet(bytes) => {
                drop(connection.datagrams().send([&[SESSION_ID], &bytes[..]].concat().into(), true))
            }
            Payload::Message(bytes) => {
                let framed = [&(bytes.len() as u16).to_le_bytes(), &bytes[..]].concat();
                drop(connection.send_stream(self.messages).write(&framed));
            }
        }
        self.quic.transmit();
    }

    pub async fn receive(&mut self) -> Result<Payload, CloseReason> {
        loop {
            if let Some(message) = self.take_message() {
                return Ok(Payload::Message(message));
            }
            if let Some(datagram) = self.quic.connection.datagrams().recv() {
                return match datagram.first() {
                    Some(&SESSION_ID) => Ok(Payload::Packet(datagram.slice(1..))),
                    _ => Err(CloseReason::Malformed),
                };
            }
            if let Some(reason) = self.closed {
                return Err(reason);
            }
            match self.quic.next_event().await {
                Event::Stream(StreamEvent::Readable { .. }) => self.read_streams(),
                Event::ConnectionLost { .. } => self.closed = Some(CloseReason::Unspecified),
                _ => {}
            }
        }
    }

    fn take_message(&mut self) -> Option<Bytes> {
        let (length, rest) = self.unread.split_first_chunk()?;
        let length = rest.get(..u16::from_le_bytes(*length).into())?.len();
        self.unread.advance(2);
        Some(self.unread.split_to(length).freeze())
    }

    fn read_streams(&mut self) {
        read_arrived(&mut self.quic.connection, self.messages, &mut self.unread);
        if read_arrived(&mut self.quic.connection, self.request, &mut self.farewell) {
            let capsule = Frame::read(&mut &self.farewell[..]).map(|(_, mut data)| Capsule::decode(&mut data));
            self.closed = Some(match capsule {
                Ok(Ok(Capsule::CloseWebTransportSession { code, .. })) => close_reason(code),
                _ => CloseReason::Unspecified,
            });
        }
    }
}

async fn handshake_event(quic: &mut Quic) -> anyhow::Result<Event> {
    match quic.next_event().await {
        Event::ConnectionLost { reason } => Err(reason.into()),
        event => Ok(event),
    }
}

fn open_stream(quic: &mut Quic, first_bytes: &[u8]) -> anyhow::Result<StreamId> {
    let stream = quic.connection.streams().open(Dir::Bi);
    stream.filter(|id| write_whole(&mut quic.connection, *id, first_bytes).is_ok()).context("the shard gave no stream")
}

/// Returns what came after it.
async fn read_response(quic: &mut Quic, request: StreamId) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        handshake_event(quic).await?;
        if read_arrived(&mut quic.connection, request, &mut bytes) {
            bail!("the shard ended the session");
        }
        let mut rest = &bytes[..];
        match ConnectResponse::decode(&mut rest) {
            Err(ConnectError::UnexpectedEnd) => {}
            response => {
                ensure!(response?.status.is_success(), "the shard refused the session");
                return Ok(rest.to_vec());
            }
        }
    }
}
