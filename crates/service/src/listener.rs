use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::{ConnectionCap, Refusal, Timeouts};

/// How long calls in progress may take once the process stops.
const GRACE: Duration = Duration::from_secs(2);
/// For one address, on a port that players do not stay on.
const FEW_CONNECTIONS: usize = 1024;

pub struct HttpLimits {
    /// A connection that becomes a WebSocket no longer counts.
    pub connections: Arc<ConnectionCap>,
    /// Calls in progress on one HTTP/2 connection.
    pub streams: u32,
    /// Until a connection's first request, with any TLS handshake, and for the headers of each later one.
    pub request: Duration,
}

impl Default for HttpLimits {
    fn default() -> Self {
        Self {
            connections: ConnectionCap::new(FEW_CONNECTIONS, Vec::new()),
            streams: 8,
            request: Timeouts::default().request,
        }
    }
}

/// Serves HTTP/1.1 and HTTP/2 until `stop`. `axum::serve` would do, but for its lack of time-outs.
pub async fn serve_http(
    mut listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    limits: HttpLimits,
    stop: CancellationToken,
) {
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(limits.request);
    builder.http2().timer(TokioTimer::new()).keep_alive_interval(limits.request).max_concurrent_streams(limits.streams);
    // A crowd that leaves at once resets as many relays, which must not look like an attack.
    builder.http2().max_pending_accept_reset_streams(limits.streams as usize);
    let (graceful, patience) = (GracefulShutdown::new(), limits.request);
    while let Some((stream, peer)) = stop.run_until_cancelled(axum::serve::Listener::accept(&mut listener)).await {
        let Some(counted) = limits.connections.admit(peer.ip()) else {
            Refusal::Connections.with(());
            continue;
        };
        let asked = CancellationToken::new();
        let (builder, watcher, tls, first_request) = (builder.clone(), graceful.watcher(), tls.clone(), asked.clone());
        let service = router.clone().map_request(move |mut request: http::Request<hyper::body::Incoming>| {
            asked.cancel();
            request.extensions_mut().insert(ConnectInfo(peer));
            request
        });
        let serving = async move {
            stream.set_nodelay(true).ok()?;
            let stream = match tls {
                Some(tls) => Either::Left(Box::new(tls.accept(stream).await.ok()?)),
                None => Either::Right(stream),
            };
            let connection =
                builder.serve_connection_with_upgrades(TokioIo::new(stream), TowerToHyperService::new(service));
            // A connection that breaks is the client's own affair.
            watcher.watch(connection).await.ok()
        };
        // Hyper's own time-outs begin only once it knows which HTTP it is speaking.
        tokio::spawn(async move {
            tokio::select! {
                _ = serving => {}
                Err(_) = tokio::time::timeout(patience, first_request.cancelled()) => {}
            }
            drop(counted);
        });
    }
    drop(listener);
    let _ = tokio::time::timeout(GRACE, graceful.shutdown()).await;
}
