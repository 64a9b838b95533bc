//! The parts of an entity's records. All but a [`Turn`] are absolute, so any one repairs what it describes.

use std::sync::Arc;

use bytes::{Buf, BufMut};
use throng_engine::{Angle, Entity, STOCK_LATTICE, TICKS_PER_SECOND, Trail, Values, Vec2};

use super::{Malformed, get_varint, put_varint, unwrap};

/// Ten such names fit in a frame.
pub const MAX_NAME_BYTES: usize = 80;

const HAS_COURSE: u32 = 1;
const HAS_STATE: u32 = 2;
const HAS_LABEL: u32 = 4;
const VALUE_COUNT: u8 = 7;
const HAS_AIM: u8 = 8;
const HAS_TRAIL: u8 = 16;
const HAS_DATA: u8 = 32;
const HAS_EFFECTS: u8 = 64;
const IS_BOT: u32 = 1;
const HAS_SIDE: u32 = 2;
const HAS_OUTFIT: u32 = 4;
const CODE_BYTES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(pub i16, pub i16);

impl Place {
    pub fn of(position: Vec2, step: f32) -> Self {
        // `round` is a library call on most targets, and every mover needs two each tick.
        let steps = |along: f32| (along / step + 0.5f32.copysign(along)) as i16;
        Self(steps(position.x), steps(position.y))
    }

    pub fn position(self, step: f32) -> Vec2 {
        Vec2::new(self.0.into(), self.1.into()) * step
    }

    pub(crate) fn put(self, out: &mut Vec<u8>) {
        let ([a, b], [c, d]) = (self.0.to_le_bytes(), self.1.to_le_bytes());
        out.extend_from_slice(&[a, b, c, d]);
    }

    pub(crate) fn get(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        Ok(Self(bytes.try_get_i16_le()?, bytes.try_get_i16_le()?))
    }
}

/// A point of the stock's lattice, in 12 bits for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub(crate) [u8; 3]);

impl Spot {
    pub fn of(position: Vec2) -> Option<Self> {
        let [x, y] = [position.x, position.y].map(|along| (along / STOCK_LATTICE) as i32 as u32 & 0xfff);
        let [low, middle, high, _] = (y << 12 | x).to_le_bytes();
        let within_cuts = position.x.abs().max(position.y.abs()) < f32::from(Cut::LIMIT) * STOCK_LATTICE;
        Some(Self([low, middle, high])).filter(|spot| within_cuts && spot.position() == position)
    }

    pub fn position(self) -> Vec2 {
        let [low, middle, high] = self.0;
        let both = u32::from_le_bytes([low, middle, high, 0]);
        [both, both >> 12].map(|bits| unwrap(bits, 12, 0) as i32 as f32 * STOCK_LATTICE).into()
    }
}

/// A line beyond which the viewer forgets all that came as stock. It saves naming each as it leaves the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// Left, top, right or bottom.
    pub side: usize,
    /// In steps of the lattice, and negated for the right and the bottom.
    pub line: i16,
}

impl Cut {
    pub const LIMIT: i16 = 2047;

    pub fn drops(self, Vec2 { x, y }: Vec2) -> bool {
        [x, y, -x, -y][self.side] < f32::from(self.line) * STOCK_LATTICE
    }

    pub(crate) fn to_bits(self) -> u32 {
        (self.side as u32) << 12 | self.line as u32 & 0xfff
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        Self { side: (bits >> 12 & 3) as usize, line: unwrap(bits, 12, 0) as i16 }
    }
}

/// A new heading at the same speed, with the low byte of each coordinate. The viewer's own reckoning gives the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(pub(crate) [u8; 3]);

impl Turn {
    /// How many steps the reckoning may be out by.
    pub const REACH_STEPS: f32 = 125.0;

    pub fn of(place: Place, course: Course) -> Self {
        Self([place.0 as u8, place.1 as u8, course.heading])
    }

    pub fn place_near(self, reckoned: Place) -> Place {
        let near = |low: u8, reckoned: i16| unwrap(low.into(), 8, reckoned as u32) as i16;
        Place(near(self.0[0], reckoned.0), near(self.0[1], reckoned.1))
    }

    pub fn heading(self) -> Angle {
        Angle::from_byte(self.0[2])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Course {
    pub heading: u8,
    pub half_speed: u16,
}

impl Course {
    pub fn of(entity: &Entity) -> Self {
        Self { heading: entity.heading.to_byte(), half_speed: (entity.speed / 2.0 + 0.5) as u16 }
    }

    pub fn heading(self) -> Angle {
        Angle::from_byte(self.heading)
    }

    pub fn speed(self) -> f32 {
        f32::from(self.half_speed) * 2.0
    }

    pub(crate) fn stride_length(self) -> f32 {
        self.speed() / TICKS_PER_SECOND as f32
    }

    pub(crate) fn put(self, out: &mut Vec<u8>) {
        out.push(self.heading);
        put_varint(out, self.half_speed.into());
    }

    pub(crate) fn get(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        Ok(Self { heading: bytes.try_get_u8()?, half_speed: get_varint(bytes)?.try_into().or(Err(Malformed))? })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub diameter: u32,
    pub effects: u32,
    pub values: Values,
    pub aim: u8,
    pub trail_length: Option<u32>,
    pub data: Option<Arc<[u8]>>,
}

impl State {
    pub fn of(entity: &Entity) -> Self {
        Self {
            effects: entity.effects,
            values: entity.values,
            aim: entity.aim.to_byte(),
            trail_length: entity.trail.as_ref().map(|trail| trail.length.min(Trail::MAX_LENGTH) as u32),
            data: entity.data.clone(),
            ..Self::plain(entity.radius)
        }
    }

    /// The state that a record without one stands for.
    pub fn plain(radius: f32) -> Self {
        Self { diameter: (radius * 2.0 + 0.5) as u32, ..Self::default() }
    }

    pub fn radius(&self) -> f32 {
        self.diameter as f32 / 2.0
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        let count = self.values.iter().rposition(|value| *value != 0).map_or(0, |last| last + 1);
        let aim = Some(self.aim).filter(|aim| *aim != 0);
        put_varint(out, self.diameter);
        let effects = Some(self.effects).filter(|effects| *effects != 0);
        out.push(
            count as u8
                | effects.map_or(0, |_| HAS_EFFECTS)
                | aim.map_or(0, |_| HAS_AIM)
                | self.trail_length.map_or(0, |_| HAS_TRAIL)
                | self.data.as_ref().map_or(0, |_| HAS_DATA),
        );
        effects.inspect(|effects| put_varint(out, *effects));
        self.values[..count].iter().for_each(|value| put_varint(out, *value));
        out.extend(aim);
        self.trail_length.inspect(|length| put_varint(out, *length));
        if let Some(data) = &self.data {
            put_varint(out, data.len() as u32);
            out.extend_from_slice(data);
        }
    }

    pub(crate) fn get(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let mut state = Self { diameter: get_varint(bytes)?, ..Self::default() };
        let parts = bytes.try_get_u8()?;
        state.effects = if parts & HAS_EFFECTS != 0 { get_varint(bytes)? } else { 0 };
        for value in state.values.get_mut(..(parts & VALUE_COUNT).into()).ok_or(Malformed)? {
            *value = get_varint(bytes)?;
        }
        state.aim = if parts & HAS_AIM != 0 { bytes.try_get_u8()? } else { 0 };
        state.trail_length = (parts & HAS_TRAIL != 0).then(|| get_varint(bytes)).transpose()?;
        if parts & HAS_DATA != 0 {
            let length = get_varint(bytes)? as usize;
            state.data = Some(bytes.split_off(..length).ok_or(Malformed)?.into());
        }
        Ok(state)
    }
}

/// A trail's points, each as a step in world units from the one before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(Vec<[i8; 2]>);

impl Path {
    /// Each step starts from where the last one's rounding left off, so errors do not add up.
    pub fn of(trail: &Trail, mut from: Vec2) -> Self {
        let step = |point: Vec2| {
            let step = [point.x - from.x, point.y - from.y].map(|distance| distance.round() as i8);
            from += Vec2::from(step.map(f32::from));
            step
        };
        Self(trail.points().take(Trail::MAX_POINTS).map(step).collect())
    }

    pub fn points(&self, from: Vec2) -> impl Iterator<Item = Vec2> {
        self.0.iter().scan(from, |at, step| {
            *at += Vec2::from(step.map(f32::from));
            Some(*at)
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_varint(out, self.0.len() as u32);
        out.extend(self.0.iter().flatten().map(|step| *step as u8));
    }

    fn get(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        (0..get_varint(bytes)?)
            .map(|_| Ok([bytes.try_get_i8()?, bytes.try_get_i8()?]))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub player: u32,
    pub bot: bool,
    pub look: u8,
    pub team: u8,
    pub party: u32,
    pub outfit: Vec<u32>,
    pub name: String,
}

impl Label {
    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_varint(out, self.player);
        let has_side = self.team != 0 || self.party != 0;
        let flags = [(IS_BOT, self.bot), (HAS_SIDE, has_side), (HAS_OUTFIT, !self.outfit.is_empty())];
        put_varint(
            out,
            flags.iter().fold(u32::from(self.look) << 3, |all, (flag, set)| all | (flag * u32::from(*set))),
        );
        if has_side {
            out.push(self.team);
            put_varint(out, self.party);
        }
        if !self.outfit.is_empty() {
            out.push(self.outfit.len() as u8);
            self.outfit.iter().for_each(|code| out.put_uint_le((*code).into(), CODE_BYTES));
        }
        out.push(self.name.len() as u8);
        out.put_slice(self.name.as_bytes());
    }

    fn get(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let (player, flags) = (get_varint(bytes)?, get_varint(bytes)?);
        let look = (flags >> 3) as u8;
        let (team, party) = if flags & HAS_SIDE != 0 { (bytes.try_get_u8()?, get_varint(bytes)?) } else { (0, 0) };
        let worn = if flags & HAS_OUTFIT != 0 { bytes.try_get_u8()? } else { 0 };
        let outfit =
            (0..worn).map(|_| Ok(bytes.try_get_uint_le(CODE_BYTES)? as u32)).collect::<Result<_, Malformed>>()?;
        let length = usize::from(bytes.try_get_u8()?);
        let name = str::from_utf8(bytes.split_off(..length).ok_or(Malformed)?).or(Err(Malformed))?;
        Ok(Self { player, bot: flags & IS_BOT != 0, look, team, party, outfit, name: name.into() })
    }
}

/// All that a viewer knows of an entity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entered {
    pub kind: u8,
    pub place: Place,
    pub course: Course,
    pub state: Option<State>,
    pub label: Option<Box<Label>>,
    /// Present if the state has a trail length.
    pub path: Option<Path>,
}

/// An [`Entered`] as a server holds it. The label and the path are encoded already, and empty for none.
#[derive(Default)]
pub(crate) struct Entering<'a> {
    pub kind: u8,
    pub place: Place,
    pub course: Course,
    pub state: Option<&'a State>,
    pub label: &'a [u8],
    pub path: &'a [u8],
}

impl Entering<'_> {
    pub(crate) fn kind_and_flags(&self) -> u32 {
        u32::from(self.kind) << 3
            | if self.course == Course::default() { 0 } else { HAS_COURSE }
            | self.state.as_ref().map_or(0, |_| HAS_STATE)
            | if self.label.is_empty() { 0 } else { HAS_LABEL }
    }

    /// What follows the kind and flags.
    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        self.place.put(out);
        if self.course != Course::default() {
            self.course.put(out);
        }
        self.state.as_ref().inspect(|state| state.put(out));
        out.extend_from_slice(self.label);
        out.extend_from_slice(self.path);
    }
}

impl Entered {
    pub(crate) fn get(head: u32, bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let entered = Self {
            kind: (head >> 3).try_into().or(Err(Malformed))?,
            place: Place::get(bytes)?,
            course: (head & HAS_COURSE != 0).then(|| Course::get(bytes)).transpose()?.unwrap_or_default(),
            state: (head & HAS_STATE != 0).then(|| State::get(bytes)).transpose()?,
            label: (head & HAS_LABEL != 0).then(|| Label::get(bytes).map(Box::new)).transpose()?,
            path: None,
        };
        let has_trail = entered.state.as_ref().is_some_and(|state| state.trail_length.is_some());
        Ok(Self { path: has_trail.then(|| Path::get(bytes)).transpose()?, ..entered })
    }
}
