//! The one public HTTP port: the web client, the API, WebSockets and rate limits.

mod api;
mod console;
mod events;
mod limits;
mod login;
mod pages;
mod play;
mod portals;
mod relay;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Router, middleware};
use http::StatusCode;
use http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL};
use ipnet::IpNet;
use throng_service::{ConnectionCap, Context, HttpLimits, Service, observe_public_call, serve_http};
use throng_transport::Reception;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::task::TaskTracker;
use tonic_web::GrpcWebLayer;
use tower::Layer;

use self::limits::RateLimits;
pub use self::pages::Pages;

const MAX_STREAMS: u32 = 256;
/// A school of 300 opens up to six each.
const CONNECTIONS_BY_ADDRESS: usize = 4096;

pub struct GatewaySettings {
    pub pages: Pages,
    /// With none, the console is shut.
    pub admin_token: Option<String>,
    pub public_url: Option<String>,
    /// The origins that may frame the game, or host its client.
    pub portals: Vec<String>,
    pub tls: Option<TlsAcceptor>,
    /// Whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// The shard in this process, if there is one.
    pub local_shard: Option<Arc<dyn Reception>>,
}

struct Gateway {
    context: Arc<Context>,
    settings: GatewaySettings,
    limits: RateLimits,
    relays: relay::Relays,
    sockets: TaskTracker,
}

/// Serves until the process stops.
pub async fn serve(context: Arc<Context>, settings: GatewaySettings, listener: TcpListener) {
    let stopping = context.stopping.clone();
    let gateway = Arc::new(Gateway {
        context,
        settings,
        limits: RateLimits::default(),
        relays: relay::Relays::default(),
        sockets: TaskTracker::new(),
    });
    tokio::spawn(stopping.clone().run_until_cancelled_owned(gateway.clone().forget_idle_clients()));

    let calls = GrpcWebLayer::new()
        .layer(post(api::forward).layer(middleware::from_fn(observe_public_call)).with_state::<()>(gateway.clone()));
    let mut router = Router::new()
        .route("/play/{shard}", get(play::upgrade))
        .route("/events", get(events::upgrade))
        .route("/login/{provider}", get(login::begin))
        .route("/login/{provider}/callback", get(login::finish));
    for (name, _) in api::PUBLIC_SERVICES {
        router = router.route_service(&format!("/{name}/{{method}}"), calls.clone());
    }
    if gateway.settings.admin_token.is_some() {
        let calls = GrpcWebLayer::new().layer(console::service(&gateway));
        router = router.route_service("/throng.v1.Console/{method}", calls);
    }
    let router = router
        .route_layer(middleware::from_fn_with_state(gateway.clone(), limits::enforce))
        // Pages of other regions time this.
        .route("/healthz", get(([(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "no-store")], "ok\n")))
        .route("/readyz", get(ready))
        .fallback(pages::serve)
        .layer(portals::cors(&gateway.settings.portals))
        .with_state(gateway.clone());
    let connections = ConnectionCap::new(CONNECTIONS_BY_ADDRESS, gateway.settings.trusted_proxies.clone());
    let limits = HttpLimits { connections, streams: MAX_STREAMS, request: gateway.context.timeouts.request };
    serve_http(listener, gateway.settings.tls.clone(), router, limits, stopping).await;
    gateway.sockets.close();
    gateway.sockets.wait().await;
}

/// Ready while it has somewhere to send players. An outage of the store does not change that, or a
/// load balancer would drop every gateway, and the matches that they relay.
async fn ready(State(gateway): State<Arc<Gateway>>) -> (StatusCode, String) {
    let context = &gateway.context;
    let needed = [Service::Auth, Service::Matchmaker, Service::ArenaShard];
    match needed.into_iter().find(|service| !context.peers.has(*service)) {
        _ if context.draining.is_cancelled() => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n".into()),
        Some(missing) => (StatusCode::SERVICE_UNAVAILABLE, format!("waiting for {}\n", missing.name())),
        None => (StatusCode::OK, "ok\n".into()),
    }
}
