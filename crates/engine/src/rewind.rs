//! Judges an action by where its player saw everyone, and not by where they are once it arrives.

use serde::{Deserialize, Serialize};

use crate::collision::in_arc;
use crate::{Action, EntityId, Found, Rect, Tick, Vec2, World};

/// 150 ms. Any more, and a player who has got away could still be hit.
const MAX_REWIND_TICKS: f32 = 4.5;
/// An avatar that has gone further than this meanwhile has got away.
const MAX_TRAVEL: f32 = 150.0;

/// Where an avatar was at the end of each of the last ticks, the newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace(EntityId, [Vec2; 5]);

impl Trace {
    pub(crate) fn note(&mut self, avatar: EntityId, position: Vec2) {
        let [a, b, c, d, _] = if self.0 == avatar { self.1 } else { [position; 5] };
        *self = Self(avatar, [position, a, b, c, d]);
    }
}

impl World {
    /// Where an avatar was at `tick`, or 150 ms ago if that is later. Anything else is where it is now.
    pub fn position_at(&self, id: EntityId, tick: Tick) -> Option<Vec2> {
        let entity = self.entity(id)?;
        let player = entity.owner.and_then(|owner| self.player(owner)).filter(|player| player.avatar == Some(id));
        let trace = player.map(|player| &player.trace);
        let ago = (self.now().saturating_sub(tick) as f32).min(MAX_REWIND_TICKS);
        Some(match trace {
            Some(Trace(traced, places)) if *traced == id && ago > 0.0 => {
                (places[ago as usize - 1] + places[ago.ceil() as usize - 1]) * 0.5
            }
            _ => entity.position,
        })
    }

    /// As [`Self::within_arc`], around `actor` and along the action's aim, as things stood on its player's screen.
    pub fn within_arc_as_seen(&self, actor: EntityId, action: Action, radius: f32, half_arc: f32) -> Found {
        let Some(centre) = self.position_at(actor, action.seen.saturating_add(action.lead.into())) else {
            return Found::new();
        };
        let mut found = Found::new();
        self.index.candidates(Rect::square(centre, radius), MAX_TRAVEL, |index| {
            if let Some((id, entity)) = self.entity_at(index).filter(|(id, _)| *id != actor)
                && self.reaches(entity, entity.position, centre, radius + MAX_TRAVEL)
                && let Some(then) = self.position_at(id, action.seen)
                && self.reaches(entity, then, centre, radius)
                && in_arc(then - centre, entity.radius, action.aim, half_arc)
            {
                found.push(id);
            }
        });
        found.sort_unstable();
        found
    }
}
