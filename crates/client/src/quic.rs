//! One QUIC connection on a socket of its own, as each browser has.
//!
//! It runs in its owner's task. `quinn` wakes three tasks for each packet, which cost a load test more than
//! the shard that it loads.

use std::future::poll_fn;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{ClientConfig, Connection, ConnectionHandle, DatagramEvent, Endpoint, Event, TransportConfig};
use throng_engine::prefetch;
use tokio::io::ReadBuf;
use tokio::net::UdpSocket;
use tokio::time::Sleep;

/// What Chromium assumes before it has measured, which decides how soon a lost handshake is repeated.
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// Ethernet's. A shard sends none above 1,200 bytes.
const MAX_PACKET_BYTES: usize = 1500;
/// A timer waits this long for the task to wake for another reason. With a frame in every tick, the next one
/// wakes it to acknowledge the last.
const TIMER_SLACK: Duration = Duration::from_millis(12);

pub struct Quic {
    /// Call [`Self::transmit`] after writing to it.
    pub connection: Connection,
    handle: ConnectionHandle,
    endpoint: Endpoint,
    socket: UdpSocket,
    server: SocketAddr,
    timer: Pin<Box<Sleep>>,
}

impl Quic {
    /// Starts the handshake, which ends with [`Event::Connected`].
    pub async fn dial(server: SocketAddr, mut config: ClientConfig) -> anyhow::Result<Self> {
        let local: IpAddr = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0)).await?;
        socket.connect(server).await?;
        socket.writable().await?;
        let mut transport = TransportConfig::default();
        transport.initial_rtt(INITIAL_RTT);
        config.transport_config(transport.into());
        // No frame needs a larger packet, so probes for one would be wasted.
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let (handle, connection) = endpoint.connect(Instant::now(), config, server, "throng")?;
        let timer = Box::pin(tokio::time::sleep(Duration::ZERO));
        let mut quic = Self { connection, handle, endpoint, socket, server, timer };
        quic.transmit();
        Ok(quic)
    }

    /// Acknowledgements and repairs go out only while this is awaited. Safe to cancel.
    pub async fn next_event(&mut self) -> Event {
        poll_fn(|context| {
            // Among thousands of bots it has left the processor's cache, and it comes back during the read.
            prefetch(self);
            self.run_waiting_timer();
            loop {
                if let Some(event) = self.connection.poll() {
                    return Poll::Ready(event);
                }
                if self.poll_packet(context).is_pending() {
                    std::task::ready!(self.poll_timer(context));
                }
                self.transmit();
            }
        })
        .await
    }

    /// Call it before reading or writing, so that the same packets go out as would with no slack.
    pub fn run_waiting_timer(&mut self) {
        let now = Instant::now();
        if self.connection.poll_timeout().is_some_and(|due| (due..due + TIMER_SLACK).contains(&now)) {
            self.connection.handle_timeout(now);
            self.transmit();
        }
    }

    /// Sends all that it may. A packet that the system refuses is lost, like any other.
    pub fn transmit(&mut self) {
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
        let (now, mut packet) = (Instant::now(), Vec::new());
        while self.connection.poll_transmit(now, 1, &mut packet).is_some() {
            drop(self.socket.try_send(&packet));
            packet.clear();
        }
    }

    fn poll_packet(&mut self, context: &mut Context) -> Poll<()> {
        let mut space = [std::mem::MaybeUninit::uninit(); MAX_PACKET_BYTES];
        let mut packet = ReadBuf::uninit(&mut space);
        // An error is the answer of a closed port, and silence will tell of that.
        if std::task::ready!(self.socket.poll_recv(context, &mut packet)).is_ok()
            && let Some(DatagramEvent::ConnectionEvent(_, event)) =
                self.endpoint.handle(Instant::now(), self.server, None, None, packet.filled().into(), &mut Vec::new())
        {
            self.connection.handle_event(event);
        }
        Poll::Ready(())
    }

    fn poll_timer(&mut self, context: &mut Context) -> Poll<()> {
        let Some(wake) = self.connection.poll_timeout().map(|due| (due + TIMER_SLACK).into()) else {
            return Poll::Pending;
        };
        if self.timer.deadline() != wake {
            self.timer.as_mut().reset(wake);
        }
        self.timer.as_mut().poll(context).map(|()| self.connection.handle_timeout(Instant::now()))
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        self.connection.close(Instant::now(), 0u32.into(), Bytes::new());
        self.transmit();
    }
}
