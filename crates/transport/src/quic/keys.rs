//! Where a connection's keys lie in memory.
//!
//! Waiting for a key to come from memory takes several times as long as using it, and `quinn-proto` does not
//! show its keys. So the session notes them as it makes them. A wrong note costs only time.

use std::cell::Cell;

use throng_engine::{prefetch, prefetch_bytes};

/// A key lies in one box, and `quinn-proto` keeps that in another.
#[derive(Clone, Copy, Default)]
pub struct KeyPlace {
    outer: usize,
    inner: usize,
    size: usize,
}

impl KeyPlace {
    pub fn boxed<Key: ?Sized>(key: Box<Key>) -> (Box<Box<Key>>, Self) {
        let key = Box::new(key);
        let place =
            Self { outer: (&raw const *key).addr(), inner: (&raw const **key).addr(), size: size_of_val(&**key) };
        (key, place)
    }

    pub fn prefetch(&self) {
        prefetch::<u8>(std::ptr::without_provenance(self.outer));
        prefetch_bytes(std::ptr::without_provenance(self.inner), self.size);
    }
}

/// For each direction, the header's key and the packet's.
#[derive(Clone, Copy, Default)]
pub struct KeyPlaces {
    pub sending: [KeyPlace; 2],
    pub receiving: [KeyPlace; 2],
}

thread_local! {
    static CHANGED: Cell<Option<KeyPlaces>> = const { Cell::new(None) };
}

impl KeyPlaces {
    pub fn announce(self) {
        CHANGED.set(Some(self));
    }

    /// Call it after a connection has run, since that may have changed its keys.
    pub fn update(&mut self) {
        if let Some(changed) = CHANGED.take() {
            *self = changed;
        }
    }
}
