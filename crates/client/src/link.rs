use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use anyhow::Context;
use bytes::{Buf, BytesMut};
use futures_util::{FutureExt, SinkExt, StreamExt};
use throng_proto::v1::{CloseReason, Endpoint};
use throng_transport::{CLOSE_CODE_BASE, Payload};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};
use url::Url;
use web_transport_quinn::{RecvStream, SendStream, Session, SessionError, WebTransportError};

use crate::Api;
use crate::pinning::pinned;

/// What Chromium assumes before it has measured, which decides how soon a lost handshake is repeated.
const INITIAL_RTT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    WebTransport,
    WebSocket,
}

/// A connection to a shard, before anything is said on it.
pub struct Link(Carrier);

enum Carrier {
    WebTransport(Box<Quic>),
    WebSocket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

struct Quic {
    session: Session,
    writer: SendStream,
    reader: RecvStream,
    unread: BytesMut,
}

fn close_reason(code: u32) -> CloseReason {
    CloseReason::try_from(code as i32).unwrap_or_default()
}

impl Link {
    pub async fn open(api: &Api, endpoint: &Endpoint, transport: Transport) -> anyhow::Result<Self> {
        if transport == Transport::WebTransport {
            return Ok(Self(Carrier::WebTransport(Box::new(Quic::open(api, endpoint).await?))));
        }
        let mut request = api
            .gateway(endpoint)
            .join(&endpoint.websocket_path)?
            .as_str()
            .replacen("http", "ws", 1)
            .into_client_request()?;
        if let Some(token) = api.admin_token() {
            request.headers_mut().insert("x-throng-admin", token.try_into()?);
        }
        let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
        let (socket, _) = tokio_tungstenite::connect_async_with_config(request, Some(config), true).await?;
        Ok(Self(Carrier::WebSocket(Box::new(socket))))
    }

    /// Does not wait, and does not fail: a broken link shows in [`Self::receive`].
    pub fn send(&mut self, payload: Payload) {
        use tokio::task::unconstrained;
        match (&mut self.0, payload) {
            (Carrier::WebSocket(socket), payload) => {
                unconstrained(socket.send(Message::Binary(payload.to_tagged()))).now_or_never();
            }
            (Carrier::WebTransport(quic), Payload::Packet(bytes)) => drop(quic.session.send_datagram(bytes)),
            (Carrier::WebTransport(quic), Payload::Message(bytes)) => {
                let framed = [&(bytes.len() as u16).to_le_bytes(), &bytes[..]].concat();
                unconstrained(quic.writer.write_all(&framed)).now_or_never();
            }
        }
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> Result<Payload, CloseReason> {
        let socket = match &mut self.0 {
            Carrier::WebTransport(quic) => return quic.receive().await,
            Carrier::WebSocket(socket) => socket,
        };
        loop {
            match socket.next().await {
                Some(Ok(Message::Binary(bytes))) => return Payload::from_tagged(bytes).ok_or(CloseReason::Malformed),
                Some(Ok(Message::Close(Some(frame)))) => {
                    return Err(close_reason(u16::from(frame.code).wrapping_sub(CLOSE_CODE_BASE).into()));
                }
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return Err(CloseReason::Unspecified),
            }
        }
    }
}

impl Quic {
    /// Each link has a socket of its own, as each browser has.
    async fn open(api: &Api, endpoint: &Endpoint) -> anyhow::Result<Self> {
        let gateway = api.gateway(endpoint);
        let host = Some(&*endpoint.host).filter(|host| !host.is_empty()).or(gateway.host_str()).unwrap_or_default();
        let url = Url::parse(&format!("https://{}:{}/play", host.replace("localhost", "127.0.0.1"), endpoint.port))?;
        let server = *url.socket_addrs(|| None)?.first().context("the shard's host has no address")?;
        let local: IpAddr = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (mut config, mut transport) = (pinned(&endpoint.certificate_hashes)?, quinn::TransportConfig::default());
        // No frame needs a larger packet, so probes for one would be wasted.
        transport.initial_rtt(INITIAL_RTT).mtu_discovery_config(None);
        config.transport_config(transport.into());
        let connection = quinn::Endpoint::client((local, 0).into())?.connect_with(config, server, "throng")?.await?;
        let session = Session::connect(connection, url).await?;
        let (writer, reader) = session.open_bi().await?;
        Ok(Self { session, writer, reader, unread: BytesMut::new() })
    }

    async fn receive(&mut self) -> Result<Payload, CloseReason> {
        loop {
            let length = self.unread.first_chunk().map(|length| usize::from(u16::from_le_bytes(*length)));
            if let Some(length) = length.filter(|length| self.unread.len() >= 2 + length) {
                self.unread.advance(2);
                return Ok(Payload::Message(self.unread.split_to(length).freeze()));
            }
            tokio::select! {
                biased;
                Ok(Some(chunk)) = self.reader.read_chunk(usize::MAX, true) => self.unread.extend_from_slice(&chunk.bytes),
                datagram = self.session.read_datagram() => {
                    return datagram.map(Payload::Packet).map_err(|error| match self.session.close_reason().unwrap_or(error) {
                        SessionError::WebTransportError(WebTransportError::Closed(code, _)) => close_reason(code),
                        _ => CloseReason::Unspecified,
                    });
                }
            }
        }
    }
}
