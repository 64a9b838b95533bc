use std::collections::HashMap;

use rustc_hash::FxHashMap;
use throng_engine::{Angle, Entity, PlayerId, Rect, Tick, Trail, Vec2, prefetch};
use throng_proto::v1::{Allies, KnockOut, Own, Person, Round, Standings, Welcome};

use crate::wire::ahead;
use crate::{Course, Entered, Frame, Header, Label, Malformed, Place, Record, State};

/// Beyond this many names, those that have left the standings are forgotten.
const REMEMBERED_LEADERS: usize = 40;

/// An entity as its last records left it.
#[derive(Clone, Debug)]
pub struct Seen {
    /// Its position is the one at `tick`.
    pub entity: Entity,
    pub tick: Tick,
    pub label: Option<Box<Label>>,
    /// It came as stock, so a cut may drop it.
    pub stocked: bool,
}

impl Seen {
    fn set_motion(&mut self, place: Place, course: Course, step: f32, tick: Tick) {
        self.entity.position = place.position(step);
        (self.entity.heading, self.entity.speed) = (course.heading(), course.speed());
        self.tick = tick;
    }

    fn set_state(&mut self, state: State) {
        let entity = &mut self.entity;
        (entity.radius, entity.effects, entity.values) = (state.radius(), state.effects, state.values);
        (entity.aim, entity.data) = (Angle::from_byte(state.aim), state.data);
        entity.trail = state.trail_length.map(|length| {
            let mut trail = entity.trail.take().unwrap_or_default();
            trail.length = length as f32;
            trail
        });
    }
}

/// A client's copy of its view, for one connection.
#[derive(Debug, Default)]
pub struct Replica {
    pub entities: FxHashMap<u32, Seen>,
    /// Of the newest frame.
    pub tick: Tick,
    pub header: Header,
    /// The newest frame's number, in full.
    pub ack: u16,
    /// Bit `i` is set if frame `ack - 1 - i` was not applied.
    pub missing: u32,
    pub own: Own,
    pub arena: Rect,
    /// Those in the standings, and some who were.
    pub leaders: HashMap<u32, Person>,
    pub standings: Standings,
    pub round: Option<Round>,
    pub allies: Option<Allies>,
    /// From the newest frame.
    pub knock_outs: Vec<KnockOut>,
    step: f32,
    stock_kind: u8,
    has_trails: bool,
    plain_radii: Vec<f32>,
}

impl Replica {
    pub fn new(welcome: &Welcome) -> Self {
        Self {
            tick: welcome.tick,
            step: welcome.coordinate_step,
            stock_kind: welcome.stock_kind as u8,
            plain_radii: welcome.game.iter().flat_map(|game| &game.kinds).map(|kind| kind.radius).collect(),
            arena: Rect::square(Vec2::ZERO, f32::MAX),
            ..Self::default()
        }
    }

    /// Applies a frame, or returns false if it is a repeat or came after a newer one.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<bool, Malformed> {
        let frame = Frame::decode(bytes)?;
        let number = frame.header.number_near(self.ack);
        let Ok(advance @ 1..) = u32::try_from(ahead(number, self.ack)) else { return Ok(false) };
        let skipped = 1u32.checked_shl(advance - 1).map_or(u32::MAX, |bit| bit - 1);
        self.missing = self.missing.checked_shl(advance).unwrap_or(0) | skipped;
        (self.header, self.ack, self.tick) = (frame.header, number, frame.header.tick_near(self.tick));
        // A load test's replicas are not in the processor's cache, and this way their entities come together.
        frame.records.iter().filter_map(|(id, _)| self.entities.get(id)).for_each(|seen| prefetch(seen));
        frame.records.into_iter().for_each(|(id, record)| self.apply_record(id, record));

        let status = frame.status;
        if let Some(own) = status.own {
            self.own = own;
        }
        (self.own.score, self.own.rank) =
            (status.score.unwrap_or(self.own.score), status.rank.unwrap_or(self.own.rank));
        if let Some(arena) = status.arena {
            self.arena = Rect::around(Vec2::ZERO, Vec2::new(arena.half_width, arena.half_height));
        }
        if let Some(standings) = status.standings {
            self.standings = standings;
        }
        if let Some(leaders) = status.leaders {
            if self.leaders.len() > REMEMBERED_LEADERS {
                self.leaders.retain(|player, _| self.standings.players.contains(player));
            }
            self.leaders.extend(leaders.into_people().map(|person| (person.player, person)));
        }
        self.round = status.round.or(self.round.take());
        self.allies = status.allies.or(self.allies.take());
        self.knock_outs = status.knock_outs;
        for Seen { entity, tick, .. } in self.has_trails.then(|| self.entities.values_mut()).into_iter().flatten() {
            if let Some(mut trail) = entity.trail.take() {
                trail.extend(entity.motion().after(self.tick.saturating_sub(*tick) as f32, entity.radius, self.arena));
                entity.trail = Some(trail);
            }
        }
        Ok(true)
    }

    fn apply_record(&mut self, id: u32, record: Record) {
        let (step, tick) = (self.step, self.tick);
        match (record, self.entities.get_mut(&id)) {
            (Record::Gone, _) => drop(self.entities.remove(&id)),
            (Record::Stocked(spot), _) => {
                self.enter(
                    id,
                    true,
                    Entered { kind: self.stock_kind, place: Place::of(spot.position(), step), ..Entered::default() },
                );
            }
            (Record::Entered(entered), _) => self.enter(id, false, *entered),
            (Record::Cut(cut), _) => self.entities.retain(|_, seen| !(seen.stocked && cut.drops(seen.entity.position))),
            (_, None) => {}
            (Record::Moved(place, course), Some(seen)) => seen.set_motion(place, course, step, tick),
            (Record::Changed(state), Some(seen)) => seen.set_state(state),
            (Record::Value { slot, value }, Some(seen)) => seen.entity.values[slot] = value,
            (Record::Turned(turn), Some(Seen { entity, tick: since, .. })) => {
                let reckoned = entity.motion().after(tick.wrapping_sub(*since) as f32, entity.radius, self.arena);
                entity.position = turn.place_near(Place::of(reckoned, step)).position(step);
                (entity.heading, *since) = (turn.heading(), tick);
            }
        }
    }

    fn enter(&mut self, id: u32, stocked: bool, entered: Entered) {
        let plain_radius = self.plain_radii.get(usize::from(entered.kind)).copied().unwrap_or_default();
        let mut seen =
            Seen { entity: Entity::new(entered.kind, Vec2::ZERO, 0.0), tick: 0, label: entered.label, stocked };
        seen.set_motion(entered.place, entered.course, self.step, self.tick);
        seen.entity.owner = seen.label.as_ref().map(|label| PlayerId::from_bits(label.player.into()));
        seen.entity.trail = entered.path.map(|path| Trail::through(0.0, path.points(seen.entity.position)).into());
        self.has_trails |= seen.entity.trail.is_some();
        seen.set_state(entered.state.unwrap_or(State::plain(plain_radius)));
        self.entities.insert(id, seen);
    }

    /// An entity, moved on to `tick`, which may fall between two.
    pub fn entity_at(&self, id: u32, tick: f64) -> Option<Entity> {
        let seen = self.entities.get(&id)?;
        let elapsed = (tick - f64::from(seen.tick)) as f32;
        let position = seen.entity.motion().after(elapsed, seen.entity.radius, self.arena);
        Some(Entity { position, ..seen.entity.clone() })
    }

    /// The player's own entity, as of the newest frame.
    pub fn avatar(&self) -> Option<Entity> {
        self.entity_at(self.own.avatar?, self.tick.into())
    }
}
