//! A connection over an ordered stream that loses nothing, as a WebSocket is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use throng_proto::v1::CloseReason;
use tokio::sync::mpsc;

use crate::gate::Gate;
use crate::gathering::Counted;
use crate::link::{Carrier, TUNNEL_PLACES};
use crate::meter::Direction;
use crate::{Limits, Link, Outbound, Payload, Reception};

const DEADLINE_CHECK: Duration = Duration::from_secs(1);

/// The stream beneath a tunnel.
pub trait TunnelEnd: Send {
    /// The next payload, `None` for the stream's own chatter, or why it ended. It must be safe to cancel.
    fn receive(&mut self) -> impl Future<Output = Result<Option<Payload>, CloseReason>> + Send;
    /// Returns false if the stream is broken.
    fn send(&mut self, outbound: Outbound) -> impl Future<Output = bool> + Send;
}

pub struct Tunnel {
    pub reception: Arc<dyn Reception>,
    pub limits: Limits,
}

impl Tunnel {
    /// Serves one connection until it closes, or `stop` does.
    pub async fn serve(self, mut end: impl TunnelEnd, stop: impl Future<Output = ()>) {
        let (_counted, (sender, mut queue)) = (Counted::new(), mpsc::channel(TUNNEL_PLACES));
        let mut gate =
            Gate::new(Link::new(0, Carrier::Tunnel(sender)), "websocket", self.reception, self.limits, Instant::now());
        let mut checks = tokio::time::interval(DEADLINE_CHECK.min(self.limits.hello));
        let mut stop = std::pin::pin!(stop);
        let reason = loop {
            let outcome = tokio::select! {
                biased;
                outbound = queue.recv() => match outbound {
                    Some(Outbound::Close(reason)) => Err(reason),
                    Some(Outbound::Payload(payload)) => {
                        gate.meter.count(Direction::Out, &payload);
                        match tokio::time::timeout(self.limits.silence, end.send(Outbound::Payload(payload))).await {
                            Ok(true) => Ok(()),
                            _ => return,
                        }
                    }
                    None => Err(CloseReason::Unspecified),
                },
                inbound = end.receive() => inbound.and_then(|payload| match payload {
                    Some(payload) => gate.receive(payload, Instant::now()),
                    None => gate.charge(Instant::now()),
                }),
                _ = checks.tick() => gate.check_deadline(Instant::now()),
                () = &mut stop => Err(CloseReason::Moved),
            };
            if let Err(reason) = outcome {
                break reason;
            }
        };
        gate.meter.reason = reason;
        drop(gate);
        let _ = tokio::time::timeout(DEADLINE_CHECK, end.send(Outbound::Close(reason))).await;
    }
}
