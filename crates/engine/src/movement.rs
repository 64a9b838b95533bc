//! How avatars are steered, and how everything moves. Clients mirror [`turn`] and [`push_out`] to predict.

use crate::entity::SHOVE_KEPT;
use crate::slots::Slots;
use crate::{Angle, Entity, EntityId, Movement, Player, Rect, Stat, TICKS_PER_SECOND, Vec2, World};

/// Units a second below which a shove is over.
const SHOVE_FLOOR: f32 = 20.0;
/// How many entities ahead memory is asked for.
const LOOK_AHEAD: usize = 6;
/// With no more movers than this, their surroundings stay in the processor's cache until the rules have run.
const CACHED_MOVERS: usize = 1500;

/// An avatar's heading one tick on. `rate` is in 1/256 of a turn, and 0 turns at once.
pub fn turn(heading: Angle, held: Angle, rate: u8, movement: Movement) -> Angle {
    let held = match movement {
        Movement::Steered => held.to_byte(),
        Movement::EightWay => held.to_byte().wrapping_add(16) & !31,
    };
    let (heading, limit) = (heading.to_byte(), if rate == 0 { 128 } else { i16::from(rate) });
    Angle::from_byte(heading.wrapping_add(i16::from(held.wrapping_sub(heading) as i8).clamp(-limit, limit) as u8))
}

/// The nearest place to `centre` at which a circle of `radius` is clear of an obstacle.
pub fn push_out(centre: Vec2, radius: f32, obstacle: &Entity, square: bool) -> Vec2 {
    let offset = centre - obstacle.position;
    // A circle is its centre, padded; a square is itself.
    let (nearest, clearance) = match square {
        true => (Rect::square(obstacle.position, obstacle.radius).confine(centre, 0.0), radius),
        false => (obstacle.position, radius + obstacle.radius),
    };
    let (distance, through) = (nearest.distance(centre), obstacle.radius + radius);
    if distance >= clearance {
        centre
    } else if distance > 0.0 {
        nearest + (centre - nearest) * (clearance / distance)
    } else if offset.x.abs() >= offset.y.abs() {
        Vec2::new(obstacle.position.x + if offset.x < 0.0 { -through } else { through }, centre.y)
    } else {
        Vec2::new(centre.x, obstacle.position.y + if offset.y < 0.0 { -through } else { through })
    }
}

/// Visits each player with their avatar, which has been asked for some places earlier.
pub(crate) fn visit_players(
    players: &mut Slots<Player>,
    entities: &mut Slots<Entity>,
    mut visit: impl FnMut(&mut Player, Option<(EntityId, &mut Entity)>),
) {
    players.visit_looking_ahead(LOOK_AHEAD, |player, later| {
        later.and_then(|later| later.avatar).inspect(|avatar| entities.prefetch(*avatar));
        visit(player, player.avatar.and_then(|id| Some((id, entities.get_mut(id)?))));
    });
}

impl World {
    pub(crate) fn steer(&mut self) {
        let (descriptor, reversing_effects) = (&self.descriptor, self.descriptor.reversing_effects());
        visit_players(&mut self.state.players, &mut self.state.entities, |player, avatar| {
            let Some((id, avatar)) = avatar else { return };
            let (was_moving, controls) = (avatar.is_moving(), player.controls);
            let held =
                controls.heading + if avatar.effects & reversing_effects != 0 { Angle::HALF_TURN } else { Angle(0) };
            avatar.heading = turn(avatar.heading, held, player.turn_rate, descriptor.movement);
            avatar.aim = if descriptor.aims { controls.aim } else { avatar.aim };
            avatar.speed = match controls.moving || descriptor.always_moving {
                true => self.state.effects.apply(id, avatar, Stat::SPEED, player.speed).max(0.0),
                false => 0.0,
            };
            if !was_moving {
                self.index.update_avatar(id, avatar);
                self.touched.push(id.index());
            }
        });
    }

    pub(crate) fn advance_movers(&mut self) {
        let mut movers = std::mem::take(&mut self.index.movers);
        movers.retain(|id| self.entity(*id).is_some());
        for (at, id) in movers.iter().enumerate() {
            movers.get(at + 2 * LOOK_AHEAD).inspect(|later| self.prefetch(**later));
            if let Some((soon, entity)) = movers.get(at + LOOK_AHEAD).and_then(|id| Some((id, self.entity(*id)?))) {
                self.index.prefetch_filing(*soon, entity.position);
                if movers.len() <= CACHED_MOVERS {
                    self.prefetch_around(entity);
                }
            }
            // One at rest is left alone, as it would be after a restore, when it is no longer listed.
            let Some(entity) = self.state.entities.get_mut(*id).filter(|entity| entity.is_moving()) else { continue };
            if entity.shove != Vec2::ZERO {
                entity.position += entity.shove * (1.0 / TICKS_PER_SECOND as f32);
                let left = entity.shove * SHOVE_KEPT;
                entity.shove = if left.is_within(SHOVE_FLOOR, Vec2::ZERO) { Vec2::ZERO } else { left };
            }
            entity.position = entity.motion().after(1.0, entity.radius, self.state.arena);
            if let Some(trail) = &mut entity.trail {
                trail.follow(entity.position, entity.radius);
            }
            self.index.update(*id, entity);
        }
        self.index.movers = movers;
        if self.descriptor.kinds.iter().any(|kind| kind.solid) {
            for (_, avatar) in self.avatars() {
                self.keep_out_of_obstacles(avatar);
            }
        }
    }

    /// Speeds up a large room's loop that asks what each entity touches. `coming` gives the one that is so many further on.
    pub fn prefetch_ahead(&self, coming: impl Fn(usize) -> Option<EntityId>) {
        if self.index.movers.len() > CACHED_MOVERS {
            coming(2 * LOOK_AHEAD).inspect(|later| self.prefetch(*later));
            if let Some(soon) = coming(LOOK_AHEAD).and_then(|soon| self.entity(soon)) {
                self.prefetch_around(soon);
                soon.owner.inspect(|owner| self.prefetch_player(*owner));
            }
        }
    }

    fn prefetch_around(&self, entity: &Entity) {
        self.prefetch_near(Rect::square(entity.position, entity.radius), 0.0);
    }

    fn keep_out_of_obstacles(&mut self, id: EntityId) {
        let Some(&Entity { position, radius, .. }) = self.entity(id) else { return };
        let area = Rect::square(position, 2.0 * radius);
        let near = self.find(area, |entity| {
            self.descriptor.kind_is(entity.kind, |kind| kind.solid) && entity.bounds().overlaps(area)
        });
        let obstacles = near.iter().filter(|other| **other != id).filter_map(|other| self.entity(*other));
        let clear = obstacles.fold(position, |at, obstacle| push_out(at, radius, obstacle, self.is_square(obstacle)));
        if clear != position {
            self.edit(id, |avatar| avatar.position = clear);
        }
    }
}
