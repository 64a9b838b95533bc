//! What both ends of a WebTransport session do with streams.

use bytes::BufMut;
use quinn_proto::{Connection, Dir, ReadError, StreamId};
use throng_proto::v1::CloseReason;
use web_transport_proto::Settings;

/// Opens HTTP/3's control stream, and offers one session on it.
pub fn send_settings(quic: &mut Connection) -> Result<(), CloseReason> {
    let mut settings = Settings::default();
    settings.enable_webtransport(1);
    let mut bytes = Vec::new();
    settings.encode(&mut bytes);
    let control = quic.streams().open(Dir::Uni).ok_or(CloseReason::Malformed)?;
    write_whole(quic, control, &bytes)
}

/// For the few bytes of the handshake, which any sane peer has given credit for.
pub fn write_whole(quic: &mut Connection, stream: StreamId, bytes: &[u8]) -> Result<(), CloseReason> {
    (quic.send_stream(stream).write(bytes) == Ok(bytes.len())).then_some(()).ok_or(CloseReason::Malformed)
}

/// Reads what has arrived, which flow control bounds. Returns whether the stream has ended.
pub fn read_arrived(quic: &mut Connection, stream: StreamId, into: &mut impl BufMut) -> bool {
    let mut stream = quic.recv_stream(stream);
    let Ok(mut chunks) = stream.read(true) else { return true };
    let ended = loop {
        match chunks.next(usize::MAX) {
            Ok(Some(chunk)) => into.put_slice(&chunk.bytes),
            Err(ReadError::Blocked) => break false,
            Ok(None) | Err(ReadError::Reset(_)) => break true,
        }
    };
    // New credit goes out with the next packet.
    let _ = chunks.finalize();
    ended
}
