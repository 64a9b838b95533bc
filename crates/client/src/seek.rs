//! Getting a seat's room on the line: at first, after a handover, and after a break.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::{Fuse, FusedFuture};
use prost::Message;
use throng_proto::PROTOCOL;
use throng_proto::v1::{
    ClientMessage, CloseReason, Endpoint, Hello, LocateRequest, ServerMessage, Viewport, Welcome, client_message,
    hello, server_message,
};
use throng_transport::Payload;
use tokio::time::{sleep, timeout};
use tonic::Code;

use crate::{Api, Link, Transport};

/// A newcomer may be one of a rush, whose handshakes all end late. One who has a seat does better to try afresh.
const FIRST_ATTEMPT: Duration = Duration::from_secs(10);
const ATTEMPT: Duration = Duration::from_secs(5);
const LOCATE_PERIOD: Duration = Duration::from_millis(500);
const LOCATE_TIMEOUT: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Welcomed {
    pub link: Link,
    pub endpoint: Endpoint,
    pub welcome: Welcome,
    /// Frames that overtook the welcome.
    pub early: Vec<Bytes>,
}

#[derive(Clone)]
pub struct Seeker {
    pub api: Api,
    pub transport: Transport,
    pub pass: hello::Pass,
    /// Set while the old connection may be replaced at any moment, so that the search must not be cancelled.
    pub committed: Arc<AtomicBool>,
}

pub fn message(kind: client_message::Kind) -> Payload {
    Payload::Message(ClientMessage { kind: Some(kind) }.encode_to_vec().into())
}

impl Seeker {
    pub async fn attempt(&self, endpoint: Endpoint) -> Result<Welcomed, CloseReason> {
        let greet = async {
            let mut link = Link::open(&self.api, &endpoint, self.transport).await.or(Err(CloseReason::Unspecified))?;
            let viewport = Some(Viewport { aspect: 16.0 / 9.0 });
            self.committed.store(true, Ordering::Relaxed);
            link.send(message(client_message::Kind::Hello(Hello {
                protocol: PROTOCOL,
                pass: Some(self.pass.clone()),
                viewport,
                ..Hello::default()
            })));
            let mut early = Vec::new();
            loop {
                match link.receive().await? {
                    Payload::Packet(frame) => early.push(frame),
                    Payload::Message(bytes) => match ServerMessage::decode(bytes).map(|message| message.kind) {
                        Ok(Some(server_message::Kind::Welcome(welcome))) => {
                            return Ok(Welcomed { link, endpoint, welcome, early });
                        }
                        _ => return Err(CloseReason::Malformed),
                    },
                }
            }
        };
        let patience = if matches!(self.pass, hello::Pass::Ticket(_)) { FIRST_ATTEMPT } else { ATTEMPT };
        let outcome = timeout(patience, greet).await.unwrap_or(Err(CloseReason::TimedOut));
        self.committed.store(outcome.is_ok(), Ordering::Relaxed);
        outcome
    }

    /// Tries `moving_to` if the room said so, and then wherever the matchmaker says, until there is an answer.
    pub async fn seek(
        self,
        resume_token: String,
        last: Endpoint,
        moving_to: Option<Endpoint>,
    ) -> Result<Welcomed, CloseReason> {
        let settles = |outcome: &Result<Welcomed, CloseReason>| {
            outcome.as_ref().err().is_none_or(|reason| reason.is_final() || *reason == CloseReason::SeatGone)
        };
        if let Some(endpoint) = moving_to {
            let outcome = self.attempt(endpoint).await;
            if settles(&outcome) {
                return outcome;
            }
            // If the handover was called off, frames from the old shard now end the search.
            sleep(LOCATE_PERIOD / 2).await;
        }

        let locate = async |wait| {
            sleep(wait).await;
            timeout(LOCATE_TIMEOUT, self.api.matchmaker().locate(LocateRequest { resume_token: resume_token.clone() }))
                .await
        };
        let (mut target, mut attempt) = (last, Box::pin(Fuse::terminated()));
        let (mut locating, mut give_up) = (Box::pin(locate(Duration::ZERO)), Box::pin(sleep(PATIENCE)));
        loop {
            tokio::select! {
                () = &mut give_up => return Err(CloseReason::TimedOut),
                outcome = &mut attempt => if settles(&outcome) { return outcome },
                answer = &mut locating => {
                    let located = match answer {
                        Ok(Ok(endpoint)) => endpoint.into_inner(),
                        Ok(Err(status)) if status.code() == Code::NotFound => return Err(CloseReason::SeatGone),
                        _ => target.clone(),
                    };
                    if attempt.is_terminated() || located.websocket_path != target.websocket_path {
                        attempt.set(self.attempt(located.clone()).fuse());
                    }
                    target = located;
                    locating.set(locate(LOCATE_PERIOD));
                }
            }
        }
    }
}
