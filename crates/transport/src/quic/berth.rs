//! A worker's place for one connection, and all that it needs to fetch that from memory ahead of time.

use std::ops::Range;
use std::time::Instant;

use quinn_proto::ConnectionEvent;
use throng_engine::{prefetch, prefetch_bytes};

use super::keys::{KeyPlace, KeyPlaces};
use super::peer::Peer;

/// The smallest packet that can hold an input. A smaller one is nearly always a bare acknowledgement; a
/// message as short as that waits for the next frame.
const MIN_INPUT_BYTES: usize = 40;
const MAX_SET_ASIDE: usize = 4;

#[derive(Default)]
#[repr(align(64))]
pub struct Berth {
    pub peer: Option<Box<Peer>>,
    /// Reaching a connection's state costs more than an acknowledgement does. So while it has nothing
    /// to send, they are set aside until it is next in the processor's cache.
    set_aside: Option<Vec<ConnectionEvent>>,
    /// Where the bytes of the last of those lie.
    packet_address: usize,
    keys: KeyPlaces,
}

impl Berth {
    pub fn new(peer: Peer) -> Self {
        let mut berth = Self { peer: Some(Box::new(peer)), ..Self::default() };
        berth.keys.update();
        berth
    }

    /// Gives the packet back if it cannot wait. `bytes` are where it lies.
    pub fn set_aside(&mut self, packet: ConnectionEvent, bytes: Range<usize>) -> Option<ConnectionEvent> {
        let has_room = self.set_aside.as_mut().filter(|aside| aside.len() < MAX_SET_ASIDE);
        let Some(aside) = has_room.filter(|_| bytes.len() < MIN_INPUT_BYTES) else { return Some(packet) };
        aside.push(packet);
        self.packet_address = bytes.start;
        None
    }

    /// Call it once the connection has sent all that it may.
    pub fn rest(&mut self) {
        self.keys.update();
        let can_wait = self.peer.as_mut().is_some_and(|peer| peer.can_wait());
        self.set_aside = can_wait.then(|| self.set_aside.take().unwrap_or_else(|| Vec::with_capacity(2)));
    }

    /// Takes in what was set aside.
    pub fn catch_up(&mut self, now: Instant) -> Option<&mut Peer> {
        let peer = self.peer.as_mut()?;
        self.set_aside.iter_mut().flat_map(|aside| aside.drain(..)).for_each(|packet| peer.receive(packet, now));
        Some(peer)
    }

    /// Call it after [`Self::catch_up`]. Returns whether the connection must now be served.
    pub fn receive(&mut self, packet: ConnectionEvent, now: Instant) -> bool {
        let Some(peer) = &mut self.peer else { return false };
        peer.receive(packet, now);
        self.keys.update();
        !peer.can_wait()
    }

    /// Starts to ask the processor for all that serving it will read.
    pub fn prefetch(&self, sending: bool) -> Prefetching {
        let set_aside = self.set_aside.as_deref().unwrap_or_default();
        if !set_aside.is_empty() {
            prefetch_bytes(set_aside.as_ptr().cast(), size_of_val(set_aside));
            prefetch::<[u8; MIN_INPUT_BYTES]>(std::ptr::without_provenance(self.packet_address));
        }
        if sending {
            self.keys.sending.iter().for_each(KeyPlace::prefetch);
        }
        if !sending || !set_aside.is_empty() {
            self.keys.receiving.iter().for_each(KeyPlace::prefetch);
        }
        let mut prefetching = Prefetching(self.peer.as_deref().map(|peer| std::ptr::from_ref(peer).cast()));
        prefetching.go_on();
        prefetching
    }
}

/// The rest of a connection's state. Asking for all of it at once would stall the processor, so it comes in
/// thirds, with other work between them.
#[derive(Default)]
pub struct Prefetching(Option<*const u8>);

impl Prefetching {
    pub fn go_on(&mut self) {
        const THIRD: usize = size_of::<Peer>().div_ceil(3);
        if let Some(next) = &mut self.0 {
            prefetch_bytes(*next, THIRD);
            *next = next.wrapping_add(THIRD);
        }
    }
}
