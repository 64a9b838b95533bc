//! `rustls` beneath `quinn-proto`. Unlike the stock glue, it frees a handshake's 6 kB once that is over, says
//! where the keys lie, and tells clients that acknowledgements wait.

use std::any::Any;
use std::sync::Arc;

use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::crypto::{self, ExportKeyingMaterialError, HeaderKey, KeyPair, Keys, PacketKey, UnsupportedVersion};
use quinn_proto::transport_parameters::TransportParameters;
use quinn_proto::{ConnectionId, Side, TransportError, TransportErrorCode};
use rustls::AlertDescription;
use rustls::crypto::ring::cipher_suite::{TLS13_AES_128_GCM_SHA256, TLS13_CHACHA20_POLY1305_SHA256};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::quic::{KeyChange, Secrets, ServerConnection, Space, Version};

use super::Certificates;
use super::keys::{KeyPlace, KeyPlaces};

/// The drafts before it have other keys, and no browser speaks them.
pub const QUIC_VERSION: u32 = 1;
/// The parameter `max_ack_delay`, at 150 ms (RFC 9000, 18.2). Acknowledgements wait for a frame, which a client must
/// not take for loss. `quinn-proto` has no setting for it, and leaves it out.
const MAX_ACK_DELAY: [u8; 4] = [0x0b, 2, 0x40, 150];

pub struct Tls {
    config: Arc<rustls::ServerConfig>,
    stock: QuicServerConfig,
}

impl Tls {
    pub fn new(certificates: Arc<Certificates>) -> anyhow::Result<Self> {
        // The two that browsers choose between. They are `ring`'s, which keeps a key in one piece.
        let cipher_suites = vec![TLS13_AES_128_GCM_SHA256, TLS13_CHACHA20_POLY1305_SHA256];
        let provider = CryptoProvider { cipher_suites, ..aws_lc_rs::default_provider() };
        let mut config = rustls::ServerConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_cert_resolver(certificates);
        config.alpn_protocols = vec![b"h3".to_vec()];
        // A resumed session would skip the pinned certificate, and saves nothing worth having.
        config.send_tls13_tickets = 0;
        let config = Arc::new(config);
        Ok(Self { stock: config.clone().try_into()?, config })
    }
}

impl crypto::ServerConfig for Tls {
    fn initial_keys(&self, version: u32, id: &ConnectionId) -> Result<Keys, UnsupportedVersion> {
        self.stock.initial_keys(version, id)
    }

    fn retry_tag(&self, version: u32, id: &ConnectionId, packet: &[u8]) -> [u8; 16] {
        self.stock.retry_tag(version, id, packet)
    }

    fn start_session(self: Arc<Self>, _: u32, parameters: &TransportParameters) -> Box<dyn crypto::Session> {
        let mut encoded = Vec::new();
        parameters.write(&mut encoded);
        encoded.extend(MAX_ACK_DELAY);
        let handshake = ServerConnection::new(self.config.clone(), Version::V1, encoded).expect("it is TLS 1.3");
        Box::new(Session {
            tls: self,
            handshake: Some(handshake.into()),
            next_secrets: None,
            newest: KeyPlaces::default(),
        })
    }
}

struct Session {
    tls: Arc<Tls>,
    /// Gone once it is complete.
    handshake: Option<Box<ServerConnection>>,
    next_secrets: Option<Secrets>,
    /// Of the newest keys. `quinn-proto` takes those into use when it asks for the next.
    newest: KeyPlaces,
}

fn alert(description: AlertDescription) -> TransportErrorCode {
    TransportErrorCode::crypto(description.into())
}

impl crypto::Session for Session {
    fn read_handshake(&mut self, bytes: &[u8]) -> Result<bool, TransportError> {
        // With no client certificates, a client has nothing more to say in TLS (RFC 9001, 4.4 and 6).
        let handshake = self.handshake.as_mut().ok_or(alert(AlertDescription::UnexpectedMessage))?;
        // A server makes all its keys once it has read the client's hello.
        let space = if self.next_secrets.is_none() { Space::Initial } else { Space::Handshake };
        match handshake.read_hs_in_space(bytes, space) {
            // Nobody asks for `handshake_data`, so it is never announced.
            Ok(()) => Ok(false),
            Err(_) => Err(handshake.alert().map_or(TransportErrorCode::PROTOCOL_VIOLATION, alert).into()),
        }
    }

    fn write_handshake(&mut self, out: &mut Vec<u8>) -> Option<Keys> {
        let rustls::quic::Keys { local, remote } = match self.handshake.as_mut()?.write_hs(out) {
            Some(KeyChange::Handshake { keys }) => keys,
            Some(KeyChange::OneRtt { keys, next }) => {
                self.next_secrets = Some(next);
                keys
            }
            None => {
                self.handshake.take_if(|handshake| !handshake.is_handshaking());
                return None;
            }
        };
        let [local_header, remote_header] = [local.header, remote.header].map(KeyPlace::boxed);
        (self.newest.sending[0], self.newest.receiving[0]) = (local_header.1, remote_header.1);
        let header = KeyPair::<Box<dyn HeaderKey>> { local: local_header.0, remote: remote_header.0 };
        Some(Keys { header, packet: self.note_packet_keys([local.packet, remote.packet]) })
    }

    fn next_1rtt_keys(&mut self) -> Option<KeyPair<Box<dyn PacketKey>>> {
        let keys = self.next_secrets.as_mut()?.next_packet_keys();
        self.newest.announce();
        Some(self.note_packet_keys([keys.local, keys.remote]))
    }

    fn is_handshaking(&self) -> bool {
        self.handshake.as_ref().is_some_and(|handshake| handshake.is_handshaking())
    }

    fn transport_parameters(&self) -> Result<Option<TransportParameters>, TransportError> {
        let encoded = self.handshake.as_ref().and_then(|handshake| handshake.quic_transport_parameters());
        Ok(encoded.map(|mut encoded| TransportParameters::read(Side::Server, &mut encoded)).transpose()?)
    }

    fn initial_keys(&self, id: &ConnectionId, _: Side) -> Keys {
        crypto::ServerConfig::initial_keys(&*self.tls, QUIC_VERSION, id).expect("the stock glue knows this version")
    }

    fn is_valid_retry(&self, _: &ConnectionId, _: &[u8], _: &[u8]) -> bool {
        false
    }

    fn handshake_data(&self) -> Option<Box<dyn Any>> {
        None
    }

    fn peer_identity(&self) -> Option<Box<dyn Any>> {
        None
    }

    fn early_crypto(&self) -> Option<(Box<dyn HeaderKey>, Box<dyn PacketKey>)> {
        None
    }

    fn early_data_accepted(&self) -> Option<bool> {
        None
    }

    fn export_keying_material(&self, _: &mut [u8], _: &[u8], _: &[u8]) -> Result<(), ExportKeyingMaterialError> {
        Err(ExportKeyingMaterialError)
    }
}

impl Session {
    fn note_packet_keys(&mut self, keys: [Box<dyn rustls::quic::PacketKey>; 2]) -> KeyPair<Box<dyn PacketKey>> {
        let [local, remote] = keys.map(KeyPlace::boxed);
        (self.newest.sending[1], self.newest.receiving[1]) = (local.1, remote.1);
        KeyPair { local: local.0, remote: remote.0 }
    }
}
