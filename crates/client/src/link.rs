use futures_util::{FutureExt, SinkExt, StreamExt};
use throng_proto::v1::{CloseReason, Endpoint};
use throng_transport::{CLOSE_CODE_BASE, Payload};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};
use url::Url;

use crate::Api;
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    WebTransport,
    WebSocket,
}

/// A connection to a shard, before anything is said on it.
pub struct Link(Carrier);

enum Carrier {
    WebTransport(Box<Session>),
    WebSocket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

pub fn close_reason(code: u32) -> CloseReason {
    CloseReason::try_from(code as i32).unwrap_or_default()
}

impl Link {
    pub async fn open(api: &Api, endpoint: &Endpoint, transport: Transport) -> anyhow::Result<Self> {
        let gateway = api.gateway(endpoint);
        if transport == Transport::WebTransport {
            let host = Some(&*endpoint.host).filter(|host| !host.is_empty()).or(gateway.host_str()).unwrap_or_default();
            let url =
                Url::parse(&format!("https://{}:{}/play", host.replace("localhost", "127.0.0.1"), endpoint.port))?;
            return Ok(Self(Carrier::WebTransport(Box::new(Session::open(url, &endpoint.certificate_hashes).await?))));
        }
        let mut request =
            gateway.join(&endpoint.websocket_path)?.as_str().replacen("http", "ws", 1).into_client_request()?;
        if let Some(token) = api.admin_token() {
            request.headers_mut().insert("x-throng-admin", token.try_into()?);
        }
        let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
        let (socket, _) = tokio_tungstenite::connect_async_with_config(request, Some(config), true).await?;
        Ok(Self(Carrier::WebSocket(Box::new(socket))))
    }

    /// Does not wait, and does not fail: a broken link shows in [`Self::receive`].
    pub fn send(&mut self, payload: Payload) {
        match &mut self.0 {
            Carrier::WebTransport(session) => session.send(&payload),
            Carrier::WebSocket(socket) => {
                tokio::task::unconstrained(socket.send(Message::Binary(payload.to_tagged()))).now_or_never();
            }
        }
    }

    /// A link only makes progress while this is awaited. Safe to cancel.
    pub async fn receive(&mut self) -> Result<Payload, CloseReason> {
        let socket = match &mut self.0 {
            Carrier::WebTransport(session) => return session.receive().await,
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
