//! One entity as viewers know it.

use throng_engine::{Entity, EntityId, Motion, Rect, TICKS_PER_SECOND, Tick, Vec2, World, prefetch};

use super::changes::NOWHERE;
use super::scene::{Conventions, DRIFT_LIMIT};
use crate::wire::frame::{FrameWriter, MAX_LONE_VALUE, encode_entered};
use crate::{Course, Entered, Label, MAX_NAME_BYTES, Path, Place, Spot, State, Turn};

const REFRESH_TICKS: Tick = 3 * TICKS_PER_SECOND;

/// What a viewer is owed of an entity, as bits.
pub mod owed {
    /// A change of heading, or a small one of place.
    pub const TURN: u8 = 1;
    pub const MOTION: u8 = 2;
    pub const STATE: u8 = 4;
    /// Whether it is in view at all, and if so, everything.
    pub const PRESENCE: u8 = 8;
    /// The first value; the others are in the bits above.
    pub const VALUE: u8 = 16;
}

/// Most entities are stock that lies still, and have no detail. That keeps a large world's table small.
/// Each takes one line of the processor's cache.
#[repr(align(64))]
pub struct Shown {
    pub id: EntityId,
    /// A box that holds the entity, and moves in steps.
    pub anchor: Rect,
    /// Where it lies, if it is sent as stock, which a cut drops.
    pub spot: Option<Spot>,
    kind: u8,
    place: Place,
    course: Course,
    detail: Option<Box<Detail>>,
}

#[derive(Default)]
struct Detail {
    /// The last motion that was announced, from which viewers work out the position.
    origin: Vec2,
    stride: Vec2,
    since: Tick,
    state: State,
    label: Option<Box<Label>>,
    /// Empty until a viewer needs it, and again once it is out of date.
    entered: Vec<u8>,
}

impl Default for Shown {
    fn default() -> Self {
        let (id, spot, kind, place, course, detail) = Default::default();
        Self { id, anchor: NOWHERE, spot, kind, place, course, detail }
    }
}

/// The most that a viewer's reckoning can go wrong in a tick that is owed only as a turn.
fn turn_error(course: Course) -> f32 {
    2.0 * course.speed() / TICKS_PER_SECOND as f32 + 2.0 * DRIFT_LIMIT
}

impl Shown {
    pub fn new(id: EntityId, entity: &Entity, world: &World) -> Self {
        let label = entity.owner.and_then(|owner| {
            let player = world.player(owner)?;
            let name = player.name[..player.name.floor_char_boundary(MAX_NAME_BYTES)].into();
            let (bot, look, team, party) = (player.bot, player.look, player.team, player.party);
            Some(Box::new(Label { player: owner.index(), bot, look, team, party, outfit: player.outfit.clone(), name }))
        });
        Self {
            id,
            detail: Some(Box::new(Detail { label, since: world.now(), ..Detail::default() })),
            ..Self::default()
        }
    }

    pub fn prefetch_detail(&self) {
        if let Some(detail) = &self.detail {
            prefetch::<Detail>(&raw const **detail);
        }
    }

    pub fn position(&self, step: f32) -> Vec2 {
        self.place.position(step)
    }

    /// Catches up with the entity, and returns what viewers could not have worked out themselves.
    pub fn follow(&mut self, entity: &Entity, world: &World, conventions: &Conventions) -> u8 {
        let (now, step) = (world.now(), conventions.step);
        let detail = self.detail.get_or_insert_with(|| {
            let (origin, state) = (self.place.position(step), conventions.plain(self.kind).clone());
            Box::new(Detail { origin, state, since: now, ..Detail::default() })
        });
        detail.entered.clear();
        let mut owed = if std::mem::replace(&mut self.kind, entity.kind) == entity.kind { 0 } else { owed::PRESENCE };
        let state = State::of(entity);
        if state != detail.state {
            owed |= difference(&detail.state, &state);
            detail.state = state;
        }

        let course = Course::of(entity);
        let reckoned = detail.origin + detail.stride * (now - detail.since) as f32;
        let reckoned = world.arena().confine(reckoned, detail.state.radius());
        let stale = course.half_speed > 0 && now - detail.since >= REFRESH_TICKS;
        if course == self.course && !stale && reckoned.is_within(DRIFT_LIMIT.max(step), entity.position) {
            self.place = Place::of(reckoned, step);
        } else {
            let same_speed = course.half_speed == self.course.half_speed;
            let slight = same_speed && !stale && reckoned.is_within(turn_error(course), entity.position);
            owed |= if slight { owed::TURN } else { owed::MOTION };
            (self.place, self.course) = (Place::of(entity.position, step), course);
            (detail.origin, detail.since) = (self.place.position(step), now);
            detail.stride =
                Motion { position: detail.origin, heading: course.heading(), speed: course.speed() }.stride();
        }
        if course == Course::default() && detail.label.is_none() && detail.state == *conventions.plain(self.kind) {
            self.detail = None;
        }
        let is_stock = self.detail.is_none() && self.kind == conventions.stock_kind;
        let spot = is_stock.then(|| Spot::of(self.position(step))).flatten();
        // A viewer takes for stock what last entered as stock, so any change to that must enter anew.
        if std::mem::replace(&mut self.spot, spot) == spot { owed } else { owed::PRESENCE }
    }

    pub fn has_trail(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| detail.state.trail_length.is_some())
    }

    /// Adds what has been owed for `waited` ticks to a frame.
    #[inline]
    pub fn write(&mut self, owed: u8, waited: Tick, world: &World, conventions: &Conventions, frame: &mut FrameWriter) {
        let index = self.id.index();
        if owed & owed::PRESENCE != 0 {
            return match self.spot {
                Some(spot) => frame.stocked(index, spot),
                None => self.write_whole(world, conventions, frame),
            };
        }
        if owed & (owed::TURN | owed::MOTION) != 0 {
            let reckonable = (waited + 1) as f32 * turn_error(self.course) < Turn::REACH_STEPS * conventions.step;
            match owed & owed::MOTION == 0 && reckonable {
                true => frame.turned(index, Turn::of(self.place, self.course)),
                false => frame.moved(index, self.place, self.course),
            }
        }
        if owed & !(owed::TURN | owed::MOTION) != 0 {
            let state = self.detail.as_ref().map_or_else(|| conventions.plain(self.kind), |detail| &detail.state);
            if owed & owed::STATE != 0 || state.values.iter().any(|value| *value > MAX_LONE_VALUE) {
                return frame.changed(index, state);
            }
            let values = state.values.iter().enumerate().filter(|(slot, _)| owed & owed::VALUE << slot != 0);
            values.for_each(|(slot, value)| frame.value(index, slot, *value));
        }
    }

    #[inline(never)]
    fn write_whole(&mut self, world: &World, conventions: &Conventions, frame: &mut FrameWriter) {
        let (index, position) = (self.id.index(), self.position(conventions.step));
        let bare = Entered { kind: self.kind, place: self.place, course: self.course, ..Entered::default() };
        let Some(Detail { state, label, entered, .. }) = self.detail.as_deref_mut() else {
            return frame.entered(index, |out| encode_entered(&bare, out));
        };
        if entered.is_empty() {
            let trail = state.trail_length.and_then(|_| world.entity(self.id)?.trail.as_ref());
            let state = (state != conventions.plain(self.kind)).then(|| state.clone());
            let path = trail.map(|trail| Path::of(trail, position));
            encode_entered(&Entered { state, label: label.clone(), path, ..bare }, entered);
        }
        frame.entered(index, |out| out.extend_from_slice(entered));
    }
}

fn difference(old: &State, new: &State) -> u8 {
    if old.trail_length.is_some() != new.trail_length.is_some() {
        return owed::PRESENCE;
    }
    if (State { values: new.values, ..old.clone() }) != *new {
        return owed::STATE;
    }
    (0..new.values.len()).filter(|slot| old.values[*slot] != new.values[*slot]).map(|slot| owed::VALUE << slot).sum()
}
