//! One entity as viewers know it.

use smallvec::SmallVec;
use throng_engine::{Entity, EntityId, Motion, Rect, TICKS_PER_SECOND, Tick, Vec2, World, prefetch};

use super::changes::NOWHERE;
use super::scene::{Conventions, DRIFT_LIMIT};
use crate::wire::frame::{FrameWriter, MAX_LONE_VALUE};
use crate::wire::record::Entering;
use crate::{Course, Label, MAX_NAME_BYTES, Path, Place, Spot, State, Turn};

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
    /// Encoded, and empty for none.
    label: SmallVec<u8, 24>,
    /// Of its trail, encoded. Empty until a viewer needs it, and again once it is out of date.
    path: Vec<u8>,
}

impl Default for Shown {
    fn default() -> Self {
        let (id, spot, kind, place, course, detail) = Default::default();
        Self { id, anchor: NOWHERE, spot, kind, place, course, detail }
    }
}

/// The furthest that an entity goes in a tick that is owed as a turn, or not at all.
fn longest_turning_move(course: Course, step: f32) -> f32 {
    course.stride_length() + DRIFT_LIMIT.max(1.5 * step)
}

impl Shown {
    pub fn new(id: EntityId, entity: &Entity, world: &World) -> Self {
        let mut label = Vec::new();
        if let Some((owner, player)) = entity.owner.and_then(|owner| Some((owner, world.player(owner)?))) {
            let name = player.name[..player.name.floor_char_boundary(MAX_NAME_BYTES)].into();
            let (bot, look, team, party) = (player.bot, player.look, player.team, player.party);
            Label { player: owner.index(), bot, look, team, party, outfit: player.outfit.clone(), name }
                .put(&mut label);
        }
        Self {
            id,
            detail: Some(Box::new(Detail { label: label[..].into(), since: world.now(), ..Detail::default() })),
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
        detail.path.clear();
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
            let was = self.place.position(step);
            (self.place, self.course) = (Place::of(entity.position, step), course);
            (detail.origin, detail.since) = (self.place.position(step), now);
            let slight = same_speed && !stale && was.is_within(longest_turning_move(course, step), detail.origin);
            owed |= if slight { owed::TURN } else { owed::MOTION };
            detail.stride =
                Motion { position: detail.origin, heading: course.heading(), speed: course.speed() }.stride();
        }
        if course == Course::default() && detail.label.is_empty() && detail.state == *conventions.plain(self.kind) {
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
            // At worst, the viewer has been taking it the opposite way.
            let error_per_tick = longest_turning_move(self.course, conventions.step) + self.course.stride_length();
            let reckonable = (waited + 1) as f32 * error_per_tick < Turn::REACH_STEPS * conventions.step;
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
        let bare = Entering { kind: self.kind, place: self.place, course: self.course, ..Entering::default() };
        let Some(Detail { state, label, path, .. }) = self.detail.as_deref_mut() else {
            return frame.entered(index, &bare);
        };
        if path.is_empty()
            && let Some(trail) = state.trail_length.and_then(|_| world.entity(self.id)?.trail.as_ref())
        {
            Path::of(trail, position).put(path);
        }
        let state = Some(&*state).filter(|state| *state != conventions.plain(self.kind));
        frame.entered(index, &Entering { state, label, path, ..bare });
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
