//! Takes what a room says to its links.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use prost::Message;
use throng_proto::internal::Entrant;
use throng_proto::v1::{ChatLine, CloseReason, ServerMessage};
use throng_room::Output;
use throng_service::{Context, OutfitPass, vet_chat};
use throng_store::now_ms;
use throng_transport::{LinkId, Outbound, Outbox, Payload};

use crate::weather::{Delay, Weather};

/// Packets go in batches, which is cheaper. But in a long tick, the first should not wait for the last.
const LONGEST_HOLD: Duration = Duration::from_millis(2);

pub struct Links {
    pub outbox: Outbox,
    context: Arc<Context>,
    leaving: Option<Delay<(LinkId, Outbound)>>,
    holding_since: Option<Instant>,
}

impl Links {
    pub fn new(context: Arc<Context>, weather: Option<Weather>) -> Self {
        Self { outbox: Outbox::default(), context, leaving: weather.map(Delay::new), holding_since: None }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.leaving.as_ref()?.next_due()
    }

    pub fn flush(&mut self) {
        while let Some((link, outbound)) = self.leaving.as_mut().and_then(|delay| delay.take_due(Instant::now())) {
            self.outbox.send(link, outbound);
        }
        self.outbox.flush();
        self.holding_since = None;
    }
}

impl Output for Links {
    fn packet(&mut self, link: LinkId, bytes: &[u8]) {
        let now = Instant::now();
        match &mut self.leaving {
            Some(delay) => {
                delay.add(true, (link, Outbound::Payload(Payload::Packet(Bytes::copy_from_slice(bytes)))), now)
            }
            None => self.outbox.packet(link, bytes),
        }
        if now - *self.holding_since.get_or_insert(now) >= LONGEST_HOLD {
            self.flush();
        }
    }

    fn message(&mut self, link: LinkId, message: &ServerMessage) {
        let outbound = Outbound::Payload(Payload::Message(message.encode_to_vec().into()));
        match &mut self.leaving {
            Some(delay) => delay.add(false, (link, outbound), Instant::now()),
            None => self.outbox.send(link, outbound),
        }
    }

    /// Never delayed, since the room's thread may be about to end.
    fn close(&mut self, link: LinkId, reason: CloseReason) {
        let waiting = self.leaving.iter_mut().flat_map(|delay| delay.take_where(|(to, _)| *to == link));
        for (link, outbound) in waiting.chain([(link, Outbound::Close(reason))]) {
            self.outbox.send(link, outbound);
        }
    }

    fn vet_chat(&mut self, sender: &Entrant, text: &str, paid_off_at_ms: &mut i64) -> Result<ChatLine, String> {
        vet_chat(&self.context.keys, (&sender.account_id, &sender.name), text, paid_off_at_ms, now_ms())
            .map_err(|status| status.message().into())
    }

    fn vet_outfit(&mut self, wearer: &Entrant, pass: &str) -> Option<Vec<u32>> {
        let OutfitPass { account_id, codes } = self.context.keys.verify(pass)?;
        (account_id == wearer.account_id).then_some(codes)
    }
}
