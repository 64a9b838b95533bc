use bytes::Buf;
use prost::Message;
use throng_proto::v1::Status;

use super::header::{HEADER_BYTES, Header};
use super::record::{Course, Cut, Entered, Entering, Place, Spot, State, Turn};
use super::{Malformed, get_varint, put_varint};

/// Fits one QUIC packet on any path.
pub const MAX_FRAME_BYTES: usize = 1100;
const STATUS_LENGTH_BYTES: usize = 2;
/// How many ids fit in a head of two bytes, and of three.
pub const NARROW_IDS: usize = 1 << 14;
pub const MAX_IDS: usize = 1 << 22;

/// The low two bits of a record's head. The rest are the entity's id.
const GONE: u32 = 0;
const STOCKED: u32 = 1;
const TURNED: u32 = 2;
const LONG: u32 = 3;
/// The low bits of the number that a long record starts with. An odd one is a value.
const MOVED: u32 = 0;
const CHANGED: u32 = 4;
const CUT: u32 = 8;
const ENTERED: u32 = 2;
/// A larger value travels with the rest of its state.
pub const MAX_LONE_VALUE: u32 = u32::MAX >> 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Gone,
    /// One of the game's commonest kind entered, at rest and in its plain state.
    Stocked(Spot),
    /// It is about no one entity, and takes the place of the id.
    Cut(Cut),
    Turned(Turn),
    Moved(Place, Course),
    Changed(State),
    Value {
        slot: usize,
        value: u32,
    },
    Entered(Box<Entered>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub header: Header,
    pub status: Status,
    pub records: Vec<(u32, Record)>,
}

impl Frame {
    pub fn decode(mut bytes: &[u8]) -> Result<Self, Malformed> {
        let bytes = &mut bytes;
        let mut frame = Self { header: Header::get(bytes)?, ..Self::default() };
        if frame.header.has_status {
            frame.status.merge_length_delimited(&mut *bytes).or(Err(Malformed))?;
        }
        frame.records.reserve(bytes.len() / 4);
        while !bytes.is_empty() {
            let head = bytes.try_get_uint_le(2 + usize::from(frame.header.wide))? as u32;
            let record = match head & 3 {
                GONE => Record::Gone,
                STOCKED => Record::Stocked(Spot(three(bytes)?)),
                TURNED => Record::Turned(Turn(three(bytes)?)),
                _ => match get_varint(bytes)? {
                    MOVED => Record::Moved(Place::get(bytes)?, Course::get(bytes)?),
                    CHANGED => Record::Changed(State::get(bytes)?),
                    CUT => Record::Cut(Cut::from_bits(head >> 2)),
                    odd if odd & 1 == 1 => Record::Value { slot: (odd >> 1 & 3) as usize, value: odd >> 3 },
                    start if start & 3 == ENTERED => Record::Entered(Entered::get(start >> 2, bytes)?.into()),
                    _ => return Err(Malformed),
                },
            };
            frame.records.push((head >> 2, record));
        }
        Ok(frame)
    }
}

fn three(bytes: &mut &[u8]) -> Result<[u8; 3], Malformed> {
    Ok([bytes.try_get_u8()?, bytes.try_get_u8()?, bytes.try_get_u8()?])
}

/// A frame in the making.
#[derive(Default)]
pub(crate) struct FrameWriter {
    pub wide: bool,
    status: Vec<u8>,
    records: Vec<u8>,
}

impl FrameWriter {
    /// Keeps all the records that `write` adds, or none if they do not fit.
    pub fn add_if_it_fits(&mut self, write: impl FnOnce(&mut Self)) -> bool {
        let before = self.records.len();
        write(self);
        let fits = self.has_room_for(0);
        if !fits {
            self.records.truncate(before);
        }
        fits
    }

    #[inline]
    pub fn gone(&mut self, id: u32) {
        self.head(id, GONE);
    }

    #[inline]
    pub fn stocked(&mut self, id: u32, spot: Spot) {
        self.head(id, STOCKED).extend_from_slice(&spot.0);
    }

    #[inline]
    pub fn turned(&mut self, id: u32, turn: Turn) {
        self.head(id, TURNED).extend_from_slice(&turn.0);
    }

    pub fn cut(&mut self, cut: Cut) {
        put_varint(self.head(cut.to_bits(), LONG), CUT);
    }

    pub fn moved(&mut self, id: u32, place: Place, course: Course) {
        let out = self.head(id, LONG);
        put_varint(out, MOVED);
        place.put(out);
        course.put(out);
    }

    pub fn changed(&mut self, id: u32, state: &State) {
        let out = self.head(id, LONG);
        put_varint(out, CHANGED);
        state.put(out);
    }

    #[inline]
    pub fn value(&mut self, id: u32, slot: usize, value: u32) {
        put_varint(self.head(id, LONG), value << 3 | (slot as u32) << 1 | 1);
    }

    pub fn entered(&mut self, id: u32, entering: &Entering) {
        let out = self.head(id, LONG);
        put_varint(out, entering.kind_and_flags() << 2 | ENTERED);
        entering.put(out);
    }

    /// Adds an encoded `Status`, if it fits. Several in a row decode as one.
    pub fn add_status(&mut self, part: &[u8]) -> bool {
        let fits = self.has_room_for(part.len());
        if fits {
            self.status.extend_from_slice(part);
        }
        fits
    }

    /// Writes the frame to `out`, and starts the next.
    pub fn finish(&mut self, header: Header, out: &mut Vec<u8>) {
        out.clear();
        Header { wide: self.wide, has_status: !self.status.is_empty(), ..header }.put(out);
        if !self.status.is_empty() {
            put_varint(out, self.status.len() as u32);
            out.append(&mut self.status);
        }
        out.append(&mut self.records);
    }

    #[inline]
    fn head(&mut self, id: u32, tag: u32) -> &mut Vec<u8> {
        let [low, middle, high, _] = (id << 2 | tag).to_le_bytes();
        self.records.extend_from_slice(&[low, middle]);
        if self.wide {
            self.records.push(high);
        }
        &mut self.records
    }

    /// Its size so far, but for the length of the status.
    pub fn bytes(&self) -> usize {
        HEADER_BYTES + self.status.len() + self.records.len()
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.bytes() + STATUS_LENGTH_BYTES + bytes <= MAX_FRAME_BYTES
    }
}
