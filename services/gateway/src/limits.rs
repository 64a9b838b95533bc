//! How often one address, and one player, may call.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, StatusCode};
use parking_lot::Mutex;
use throng_service::{Access, Refusal, is_among, same_secret, subscriber};
use tonic::Status;

use crate::Gateway;

/// Each is a rate a second, and a burst. A school of 300 shares one address, joins within a minute, and
/// seeks its rooms all at once after a crash.
const CALLS_BY_ADDRESS: (u32, u32) = (300, 8000);
/// These write to the database before anyone is known.
const SIGN_INS_BY_ADDRESS: (u32, u32) = (20, 2500);
const CALLS_BY_PLAYER: (u32, u32) = (10, 120);
/// An address that shows more wrong admin tokens than this may show none, even the right one, for a minute.
const GUESSES_BY_ADDRESS: (u32, u32) = (1, 30);
const LOCK_OUT: Duration = Duration::from_secs(60);
const ADMIN_HEADER: &str = "x-throng-admin";
const TOO_MANY: &str = "Too many requests. Try again in a moment.";

pub struct RateLimits {
    calls: DefaultKeyedRateLimiter<IpAddr>,
    sign_ins: DefaultKeyedRateLimiter<IpAddr>,
    players: DefaultKeyedRateLimiter<String>,
    guesses: DefaultKeyedRateLimiter<IpAddr>,
    locked_out_until: Mutex<HashMap<IpAddr, Instant>>,
}

fn limiter<K: Clone + Eq + Hash>((rate, burst): (u32, u32)) -> DefaultKeyedRateLimiter<K> {
    let [rate, burst] = [rate, burst].map(|number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN));
    RateLimiter::keyed(Quota::per_second(rate).allow_burst(burst))
}

impl Default for RateLimits {
    fn default() -> Self {
        Self {
            calls: limiter(CALLS_BY_ADDRESS),
            sign_ins: limiter(SIGN_INS_BY_ADDRESS),
            players: limiter(CALLS_BY_PLAYER),
            guesses: limiter(GUESSES_BY_ADDRESS),
            locked_out_until: Mutex::default(),
        }
    }
}

pub async fn enforce(
    State(gateway): State<Arc<Gateway>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    if !gateway.locks_out(peer.ip(), headers)
        && (gateway.is_admin(headers) || gateway.allows(peer.ip(), request.uri().path(), headers))
    {
        return next.run(request).await;
    }
    Refusal::RateLimit.with(());
    // An answer with no body is the same in gRPC and gRPC-Web, but for its type.
    match headers.get(CONTENT_TYPE).filter(|kind| kind.as_bytes().starts_with(b"application/grpc")) {
        Some(kind) => {
            let mut refusal: Response = Status::resource_exhausted(TOO_MANY).into_http();
            refusal.headers_mut().insert(CONTENT_TYPE, kind.clone());
            refusal
        }
        None => (StatusCode::TOO_MANY_REQUESTS, TOO_MANY).into_response(),
    }
}

impl Gateway {
    pub(crate) async fn forget_idle_clients(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.limits.calls.retain_recent();
            self.limits.sign_ins.retain_recent();
            self.limits.players.retain_recent();
            self.limits.guesses.retain_recent();
            self.limits.locked_out_until.lock().retain(|_, until| *until > Instant::now());
        }
    }

    /// The narrower limits come first, so that one pupil's refused calls do not use up the school's.
    fn allows(&self, peer: IpAddr, path: &str, headers: &HeaderMap) -> bool {
        let (limits, address) = (&self.limits, self.client(peer, headers));
        let player =
            headers.get(AUTHORIZATION).and_then(|header| Access::in_header(header.to_str().ok()?, &self.context.keys));
        let signs_in =
            path == "/throng.v1.Auth/SignIn" || path.starts_with("/login/") || path.starts_with("/throng.v1.Console/");
        player.is_none_or(|player| limits.players.check_key(&player.account_id).is_ok())
            && (!signs_in || limits.sign_ins.check_key(&address).is_ok())
            && limits.calls.check_key(&address).is_ok()
    }

    fn locks_out(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        if self.settings.admin_token.is_none() || !headers.contains_key(ADMIN_HEADER) {
            return false;
        }
        let (address, now) = (self.client(peer, headers), Instant::now());
        let mut locked_out_until = self.limits.locked_out_until.lock();
        if !self.is_admin(headers) && self.limits.guesses.check_key(&address).is_err() {
            Refusal::AdminToken.with(());
            locked_out_until.insert(address, now + LOCK_OUT);
        }
        locked_out_until.get(&address).is_some_and(|until| *until > now)
    }

    pub(crate) fn is_admin(&self, headers: &HeaderMap) -> bool {
        let (token, shown) = (self.settings.admin_token.as_ref(), headers.get(ADMIN_HEADER));
        token.zip(shown).is_some_and(|(token, shown)| same_secret(token.as_bytes(), shown.as_bytes()))
    }

    /// The nearest address that is not one of our proxies.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
        let mut hops = lines
            .flat_map(|line| line.split(','))
            .rev()
            .map(str::trim)
            .map_while(|hop| hop.parse::<IpAddr>().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip())));
        let mut client = peer;
        while let Some(hop) = is_among(&self.settings.trusted_proxies, client).then(|| hops.next()).flatten() {
            client = hop;
        }
        subscriber(client)
    }
}
