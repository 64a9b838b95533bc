//! Starts a process's services, and stops them in the order that loses nothing.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use throng_arena_shard::{ArenaShard, ReplaySettings, ShardSettings, Weather};
use throng_auth::AuthSettings;
use throng_gateway::GatewaySettings;
use throng_progress::Rulebook;
use throng_room::ConfiguredGame;
use throng_service::{Context, HttpLimits, Keys, OrTryAgain, Service, internal_router, serve_http};
use throng_store::Database;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::service::Routes;

use crate::flags::Flags;
use crate::network::{address_toward, bind_public, listen};
use crate::pages::pages;
use crate::settings::{Settings, read_text};
use crate::storage::Storage;
use crate::telemetry::prometheus;
use crate::{Site, kubernetes, reload, tls};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// A crowd that joins at once makes a call for each of its players.
const MAX_INTERNAL_STREAMS: u32 = 1 << 20;
const READY_RETRY: Duration = Duration::from_millis(500);

#[derive(PartialEq)]
pub enum Role {
    Alone,
    InCluster(Vec<Service>),
}

impl Role {
    pub fn services(&self) -> &[Service] {
        match self {
            Self::Alone => &Service::ALL,
            Self::InCluster(services) => services,
        }
    }
}

pub async fn run(
    site: &Site,
    role: Role,
    Settings { mut flags, timeouts, providers, games, on_offer }: Settings,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let services = role.services();
    let runs = |service| services.contains(&service);
    let rulebook = runs(Service::Progress).then(|| read_quests(site, &flags, &games)).transpose()?;
    let address =
        flags.listen.unwrap_or(if flags.domain.is_some() { tls::default_address() } else { (LOOPBACK, 8080).into() });
    let (public, udp) = bind_public(address, runs(Service::Gateway), runs(Service::ArenaShard))?;
    let storage = match role {
        Role::Alone => Storage::alone(&flags)?,
        Role::InCluster(_) => Storage::in_cluster(&flags, services.iter().any(|service| service.needs_database()))?,
    };
    let Some((internal, internal_address)) =
        stop.run_until_cancelled(bind_internal(&flags, &storage)).await.transpose()?
    else {
        return Ok(());
    };
    let (region, keys) = (
        flags.region.clone().unwrap_or("default".into()),
        Keys::new(&storage.secret, flags.previous_secret.as_deref()),
    );
    let metrics = listen(flags.metrics_listen.unwrap_or((internal_address.ip(), 0).into()), "--metrics-listen")?;
    prometheus::install(services, &region);
    let context = Context::new(services, internal_address.to_string(), region, timeouts, keys, storage.store.clone());

    let tls = (public.as_ref())
        .map(|listener| tls::start(&flags, storage.folder(), listener.local_addr()?, &context.stopping))
        .transpose()?
        .flatten();
    if udp.is_some() && flags.public_host.is_none() {
        flags.public_host = kubernetes::node_address(&flags).await;
        flags.public_host.as_ref().inspect(|host| tracing::info!("clients are sent to {host}"));
    }

    let pages = pages(site, &on_offer, flags.web_dir.clone());
    let (changes, games) = watch::channel(on_offer);
    if let Some(path) = flags.config.clone() {
        let reloading = reload::follow(path, site.games.clone(), flags.chat.unwrap_or_default(), changes);
        tokio::spawn(context.draining.clone().run_until_cancelled_owned(reloading));
    }
    let shard = udp.map(|socket| {
        ArenaShard::start(&context, shard_settings(&flags, &storage, games, &socket, public.is_some())?, socket)
    });
    let shard = shard.transpose()?;
    let mut routes = shard.as_ref().map_or_else(Routes::default, |shard| shard.mount(Routes::default()));
    if runs(Service::Matchmaker) {
        routes = throng_matchmaker::mount(&context, routes);
    }
    if let Some(database) = &storage.database {
        let auth = AuthSettings { providers, privacy_url: flags.privacy_url.clone().unwrap_or_default() };
        routes = mount_on_database(&context, services, database, auth, routes);
        if let Some(rulebook) = rulebook {
            routes = throng_progress::mount(&context, database, rulebook, flags.shop_token.clone(), routes);
        }
    }
    if let Some(url) = flags.region_url.clone().or(flags.public_url.clone()).filter(|_| public.is_some()) {
        context.region_url.get_or_init(|| url);
    }
    let tasks = TaskTracker::new();
    tasks.spawn(serve_http(
        internal,
        None,
        internal_router(&context, routes),
        HttpLimits { streams: MAX_INTERNAL_STREAMS, ..HttpLimits::default() },
        context.stopping.clone(),
    ));
    tracing::info!("metrics are at http://{}/metrics", metrics.local_addr()?);
    tasks.spawn(prometheus::serve(metrics, context.stopping.clone()));
    // If the store is away, `stay_present` says so, and keeps trying.
    let _ = context.check_in().await;
    let present = context.clone();
    tasks.spawn(async move { present.stay_present().await });
    tokio::spawn(
        context.draining.clone().run_until_cancelled_owned(get_ready(context.clone(), storage.database.clone())),
    );

    if let Some(listener) = public {
        let url = front_page(&flags, listener.local_addr()?, tls.is_some());
        let settings = GatewaySettings {
            tls,
            public_url: flags.public_url.clone(),
            pages,
            portals: flags.portals.clone().unwrap_or_default(),
            admin_token: flags.admin_token.clone(),
            trusted_proxies: flags.trusted_proxies.iter().flatten().map(|network| network.0).collect(),
            local_shard: shard.as_ref().map(ArenaShard::reception),
        };
        tasks.spawn(throng_gateway::serve(context.clone(), settings, listener));
        println!("Throng is ready: {url}");
    }
    if role != Role::Alone {
        let names: Vec<&str> = services.iter().map(|service| service.name()).collect();
        println!("Serving {} as {} at {internal_address}", names.join(", "), context.id);
    }

    context.retire.run_until_cancelled(stop.cancelled()).await;
    tracing::info!("stopping");
    // A shard that started a moment ago may be the one to take the rooms.
    let _ = context.check_in().await;
    context.draining.cancel();
    if let Some(shard) = shard {
        shard.drain().await;
    }
    context.stopping.cancel();
    tasks.close();
    tasks.wait().await;
    storage.close().await
}

/// A release that cannot reach the store, or migrate, never gets ready, so that a deploy stops at it.
async fn get_ready(context: Arc<Context>, database: Option<Database>) {
    while let Some(database) = &database
        && database.migrate_all().await.or_try_again().is_err()
    {
        tokio::time::sleep(READY_RETRY).await;
    }
    while context.check_in().await.is_err() {
        tokio::time::sleep(READY_RETRY).await;
    }
    context.ready.cancel();
}

fn read_quests(site: &Site, flags: &Flags, games: &[Arc<ConfiguredGame>]) -> anyhow::Result<Rulebook> {
    let (name, text) = read_text(flags.quests.as_deref())?;
    let games = games.iter().map(|game| game.info.clone()).collect();
    Ok(Rulebook::read(&[("the site's quest file", site.quests), (&name, &text)], games)?)
}

fn front_page(flags: &Flags, mut address: SocketAddr, secure: bool) -> String {
    address.set_ip(if address.ip().is_unspecified() { LOOPBACK } else { address.ip() });
    match flags.domain.iter().flatten().next() {
        Some(domain) if address.port() == tls::HTTPS_PORT => format!("https://{domain}"),
        Some(domain) => format!("https://{domain}:{}", address.port()),
        None => format!("{}://{address}", if secure { "https" } else { "http" }),
    }
}

fn mount_on_database(
    context: &Arc<Context>,
    services: &[Service],
    database: &Database,
    auth: AuthSettings,
    mut routes: Routes,
) -> Routes {
    if services.contains(&Service::Auth) {
        routes = throng_auth::mount(context, database, auth, routes);
    }
    if services.contains(&Service::PartyQueue) {
        routes = throng_party_queue::mount(context, database, routes);
    }
    if services.contains(&Service::Highscore) {
        routes = throng_highscore::mount(context, database, routes);
    }
    routes
}

/// The listener, and the address by which other processes reach it.
async fn bind_internal(flags: &Flags, storage: &Storage) -> anyhow::Result<(TcpListener, SocketAddr)> {
    let reachable = match (flags.internal_listen.map(|address| address.ip()), &storage.coordinator) {
        (Some(chosen), _) if !chosen.is_unspecified() => chosen,
        (_, Some((host, port))) => address_toward(host, *port).await,
        (_, None) => LOOPBACK,
    };
    let listener = listen(flags.internal_listen.unwrap_or(SocketAddr::new(reachable, 0)), "--internal-listen")?;
    let port = listener.local_addr()?.port();
    Ok((listener, SocketAddr::new(reachable, port)))
}

fn shard_settings(
    flags: &Flags,
    storage: &Storage,
    games: watch::Receiver<Vec<Arc<ConfiguredGame>>>,
    socket: &UdpSocket,
    beside_gateway: bool,
) -> anyhow::Result<ShardSettings> {
    let (record_all, budget_bytes) =
        (flags.record.unwrap_or(false), (flags.replay_budget_mb.unwrap_or(500.0) * 1e6) as u64);
    let folder = flags.replay_dir.clone().or(storage.folder().map(|folder| folder.join("replays")));
    anyhow::ensure!(folder.is_some() || !record_all, "to record in a cluster, pass --replay-dir too");
    let weather = Weather {
        round_trip: flags.simulate_lag.map(|lag| lag.0).unwrap_or_default(),
        loss: flags.simulate_loss.unwrap_or(0.0) / 100.0,
    };
    let bound = socket.local_addr()?;
    // Otherwise the page's own host is the best guess, and right for a single machine.
    let own_address = Some(bound.ip()).filter(|ip| !(beside_gateway || ip.is_unspecified() || ip.is_loopback()));
    let host = flags.public_host.clone().or(own_address.map(|ip| ip.to_string())).unwrap_or_default();
    Ok(ShardSettings {
        public_host: if host.parse::<std::net::Ipv6Addr>().is_ok() { format!("[{host}]") } else { host },
        public_port: flags.public_udp_port.unwrap_or(bound.port()),
        games,
        replays: folder.map(|folder| ReplaySettings { folder, budget_bytes, record_all }),
        weather: (flags.simulate_lag.is_some() || flags.simulate_loss.is_some()).then_some(weather),
        park_rooms: storage.folder().is_some(),
    })
}
