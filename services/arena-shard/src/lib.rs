//! Runs rooms at 30 Hz.
//!
//! Each room has a thread, the [`runner`], which ticks it and waits for nothing else, and a task, the
//! [`keeper`], which does all its talking to the store, to highscore and to other shards.

mod console;
mod fates;
mod handover;
mod keeper;
mod links;
mod load;
mod pacer;
mod reception;
mod replays;
mod results;
mod rpc;
mod runner;
mod shard;
mod stage;
mod strain;
mod weather;

use std::net::UdpSocket;
use std::sync::Arc;

use throng_proto::internal::shard_console_server::ShardConsoleServer;
use throng_proto::internal::shard_server::ShardServer;
use throng_room::ConfiguredGame;
use throng_service::Context;
use throng_transport::{Certificates, Reception, WebTransport};
use tokio::sync::watch;
use tonic::service::Routes;

pub use self::replays::ReplaySettings;
use self::shard::Shard;
pub use self::strain::Strain;
pub use self::weather::Weather;

/// The largest saved room that a shard takes from another.
const MAX_ROOM_BYTES: usize = 256 << 20;

pub struct ShardSettings {
    /// Running rooms take up changes.
    pub games: watch::Receiver<Vec<Arc<ConfiguredGame>>>,
    pub replays: Option<ReplaySettings>,
    pub weather: Option<Weather>,
    /// Where clients are told to send UDP. An empty host means the gateway's.
    pub public_host: String,
    pub public_port: u16,
    /// With no other shard to take a room, whether to leave it in the store for the next start, or close it.
    pub park_rooms: bool,
}

pub struct ArenaShard {
    shard: Arc<Shard>,
    transport: WebTransport,
}

impl ArenaShard {
    pub fn start(context: &Arc<Context>, settings: ShardSettings, socket: UdpSocket) -> anyhow::Result<Self> {
        let shard = Arc::new(Shard::new(context.clone(), settings, Arc::new(Certificates::new()?)));
        let transport = WebTransport::start(socket, shard.certificates.clone(), shard.clone(), shard.limits())?;
        fates::Fate::start_at_zero();
        metrics::gauge!("throng_webtransport_offered").set(u8::from(shard.settings.public_port != 0));
        shard.announce_load(0.0);
        let stopping = &context.stopping;
        tokio::spawn(stopping.clone().run_until_cancelled_owned(shard.clone().measure_load()));
        tokio::spawn(stopping.clone().run_until_cancelled_owned(shard.clone().renew_certificates()));
        Ok(Self { shard, transport })
    }

    pub fn mount(&self, routes: Routes) -> Routes {
        let routes = routes.add_service(ShardConsoleServer::new(console::Console(self.shard.clone())));
        routes.add_service(ShardServer::new(rpc::Calls(self.shard.clone())).max_decoding_message_size(MAX_ROOM_BYTES))
    }

    /// For a gateway in the same process, which hands its sockets over instead of relaying them.
    pub fn reception(&self) -> Arc<dyn Reception> {
        self.shard.clone()
    }

    /// Once the process is draining, waits for every room to be handed over, parked or closed.
    pub async fn drain(self) {
        let Self { shard, transport } = self;
        shard.keepers.close();
        if tokio::time::timeout(shard.context.timeouts.drain, shard.keepers.wait()).await.is_err() {
            tracing::error!(
                "{} rooms were not saved in time; they restart from their checkpoints",
                shard.keepers.len()
            );
        }
        let _ = tokio::task::spawn_blocking(|| transport.stop()).await;
    }
}
