//! The cipher suites, and where each connection's keys lie in memory.
//!
//! Waiting for a key to come from memory takes several times as long as using it, and `quinn-proto` does not
//! show its keys. So they are noted as they are made. A wrong note costs only time.

use std::cell::Cell;
use std::sync::LazyLock;

use rustls::crypto::CipherSuiteCommon;
use rustls::crypto::cipher::{AeadKey, Iv};
use rustls::crypto::ring::cipher_suite::{TLS13_AES_128_GCM_SHA256, TLS13_CHACHA20_POLY1305_SHA256};
use rustls::quic::{Algorithm, HeaderProtectionKey, PacketKey};
use rustls::{SupportedCipherSuite, Tls13CipherSuite};
use throng_engine::prefetch_bytes;

/// The two that browsers choose between. They are `ring`'s, which keeps a key in one piece.
pub static CIPHER_SUITES: LazyLock<Vec<SupportedCipherSuite>> = LazyLock::new(|| {
    let noted = |suite: SupportedCipherSuite| {
        let suite = suite.tls13()?;
        let quic: &dyn Algorithm = Box::leak(Box::new(Noted(suite.quic?)));
        let common = CipherSuiteCommon { ..suite.common };
        Some(SupportedCipherSuite::Tls13(Box::leak(Box::new(Tls13CipherSuite { common, quic: Some(quic), ..*suite }))))
    };
    [TLS13_AES_128_GCM_SHA256, TLS13_CHACHA20_POLY1305_SHA256].into_iter().filter_map(noted).collect()
});

/// An address and a size.
type Place = (usize, usize);

/// The newest keys of one connection, one for each direction.
#[derive(Clone, Copy, Default)]
pub struct KeyPlaces {
    header: [Place; 2],
    /// Those in use, and then those made ready for the next key update.
    packet: [Place; 4],
}

thread_local! {
    static NEWEST: Cell<KeyPlaces> = Cell::default();
}

impl KeyPlaces {
    /// Runs something that may make keys for this connection.
    pub fn follow<T>(&mut self, work: impl FnOnce() -> T) -> T {
        NEWEST.set(*self);
        let outcome = work();
        *self = NEWEST.get();
        outcome
    }

    pub fn prefetch(&self) {
        for (address, size) in self.header.iter().chain(&self.packet[..2]) {
            prefetch_bytes(std::ptr::without_provenance(*address), *size);
        }
    }
}

fn place<T: ?Sized>(key: &T) -> Place {
    (std::ptr::from_ref(key).addr(), size_of_val(key))
}

struct Noted(&'static dyn Algorithm);

impl Algorithm for Noted {
    fn packet_key(&self, key: AeadKey, iv: Iv) -> Box<dyn PacketKey> {
        let (key, KeyPlaces { header, packet: [_, a, b, c] }) = (self.0.packet_key(key, iv), NEWEST.get());
        NEWEST.set(KeyPlaces { header, packet: [a, b, c, place(&*key)] });
        key
    }

    fn header_protection_key(&self, key: AeadKey) -> Box<dyn HeaderProtectionKey> {
        let (key, KeyPlaces { header: [_, a], packet }) = (self.0.header_protection_key(key), NEWEST.get());
        NEWEST.set(KeyPlaces { header: [a, place(&*key)], packet });
        key
    }

    fn aead_key_len(&self) -> usize {
        self.0.aead_key_len()
    }
}
