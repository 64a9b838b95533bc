//! WebTransport on `quinn-proto`, driven in batches by a worker thread for each core.
//!
//! Packets cost far more than game logic. So a worker drains its socket just before each tick
//! instead of waking for each packet, and acknowledgements wait to ride on the next frame.

mod berth;
mod certificates;
mod http3;
mod keys;
mod peer;
mod routing;
mod schedule;
mod socket;
pub mod streams;
mod tls;
mod window;
mod worker;

use std::net::UdpSocket;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use quinn_proto::{Endpoint, EndpointConfig, HashedConnectionIdGenerator, ServerConfig, TransportConfig};
use tokio::sync::OwnedSemaphorePermit;

pub use self::certificates::Certificates;
pub use self::http3::read_streams;
use self::routing::{WorkerIds, share_port};
use self::socket::{Datagram, Socket};
use self::tls::{QUIC_VERSION, Tls};
use self::window::FixedWindow;
use self::worker::Worker;
use crate::{Limits, LinkId, Outbound, Reception};

/// Room for one burst of frames. The default would hold seconds of stale ones.
const DATAGRAM_SEND_BYTES: usize = 8 * 1024;
const RECEIVE_BYTES: u32 = 16 * 1024;
/// Messages that a client has not acknowledged.
const SEND_WINDOW_BYTES: u64 = 64 * 1024;
const MAX_WORKERS: usize = 32;

pub(crate) enum Command {
    Send(Vec<(LinkId, Outbound)>),
    /// A packet that reached another worker's socket.
    Stray(Datagram, OwnedSemaphorePermit),
    Stop,
}

pub struct WebTransport {
    workers: Vec<mpsc::Sender<Command>>,
    threads: Vec<JoinHandle<()>>,
}

impl WebTransport {
    pub fn start(
        socket: UdpSocket,
        certificates: Arc<Certificates>,
        reception: Arc<dyn Reception>,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        let mut transport = TransportConfig::default();
        transport
            .max_idle_timeout(Some(limits.silence.try_into()?))
            .max_concurrent_bidi_streams(4u32.into())
            .max_concurrent_uni_streams(8u32.into())
            .receive_window((2 * RECEIVE_BYTES).into())
            .stream_receive_window(RECEIVE_BYTES.into())
            .send_window(SEND_WINDOW_BYTES)
            .datagram_receive_buffer_size(Some(RECEIVE_BYTES as usize))
            .datagram_send_buffer_size(DATAGRAM_SEND_BYTES)
            .congestion_controller_factory(Arc::new(FixedWindow))
            .mtu_discovery_config(None);
        let mut server = ServerConfig::with_crypto(Arc::new(Tls::new(certificates)?));
        server.transport_config(Arc::new(transport));
        let server = Arc::new(server);

        let sockets = share_port(socket, std::thread::available_parallelism()?.get().min(MAX_WORKERS))?;
        let (workers, inboxes): (Vec<_>, Vec<_>) = sockets.iter().map(|_| mpsc::channel()).unzip();
        let mut threads = Vec::new();
        for (number, (socket, inbox)) in sockets.into_iter().zip(inboxes).enumerate() {
            let mut config = EndpointConfig::default();
            config.supported_versions(vec![QUIC_VERSION]).cid_generator(move || {
                Box::new(WorkerIds { worker: number as u8, rest: HashedConnectionIdGenerator::new() })
            });
            let endpoint = Endpoint::new(Arc::new(config), Some(server.clone()), false, None);
            let worker =
                Worker::new(endpoint, Socket::new(socket)?, (number, workers.clone()), reception.clone(), limits);
            threads.push(std::thread::Builder::new().name("network".into()).spawn(move || worker.run(&inbox))?);
        }
        Ok(Self { workers, threads })
    }

    /// Sends what is queued, closes every connection and waits for the workers, which takes a moment.
    pub fn stop(self) {
        self.workers.iter().for_each(|worker| drop(worker.send(Command::Stop)));
        self.threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
