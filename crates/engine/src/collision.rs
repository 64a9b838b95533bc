use crate::{Angle, Entity, EntityId, Found, Rect, Vec2, World};

const JOSTLE_FIRMNESS: f32 = 0.5;

impl World {
    /// The entities that overlap a circle, not counting their trails.
    pub fn within(&self, centre: Vec2, radius: f32) -> Found {
        self.find(Rect::square(centre, radius), |entity| self.reaches(entity, entity.position, centre, radius))
    }

    /// Whether an entity would overlap a circle if it were at `position`.
    pub(crate) fn reaches(&self, entity: &Entity, position: Vec2, centre: Vec2, radius: f32) -> bool {
        match self.is_square(entity) {
            true => Rect::square(position, entity.radius).confine(centre, 0.0).is_within(radius, centre),
            false => position.is_within(radius + entity.radius, centre),
        }
    }

    /// The entities with trails that overlap a circle, head or body.
    pub fn trails_within(&self, centre: Vec2, radius: f32) -> Found {
        let area = Rect::square(centre, radius);
        // The asker's own head is nearly always there, and then its trail need not be walked.
        let touches = |entity: &Entity| {
            entity.position.is_within(radius + entity.radius, centre) || entity.distance_to(centre) <= radius
        };
        self.find(area, |entity| entity.trail.is_some() && entity.bounds().overlaps(area) && touches(entity))
    }

    /// All that an entity passed through in this tick's move, the first that it met first. However fast
    /// it goes, it misses nothing.
    pub fn hits(&self, id: EntityId) -> Found {
        let Some(mover) = self.entity(id) else { return Found::new() };
        let (stride, to) = (mover.motion().stride(), mover.position);
        let from = to - stride;
        let met_at = |other: &Entity| match self.is_square(other) {
            true => meets_box(from, stride, Rect::square(other.position, other.radius + mover.radius)),
            false => meets_circle(from - other.position, stride, other.radius + mover.radius),
        };
        let path = Rect::square(from, mover.radius).union(Rect::square(to, mover.radius));
        let mut found = self.find(path, |other| other.bounds().overlaps(path) && met_at(other).is_some());
        found.retain(|other| *other != id);
        found.sort_by_key(|other| self.entity(*other).and_then(met_at).map(|share| share.abs().to_bits()));
        found
    }

    pub(crate) fn is_square(&self, entity: &Entity) -> bool {
        self.descriptor.kind_is(entity.kind, |kind| kind.square)
    }

    /// The other entities that overlap this one.
    pub fn touching(&self, id: EntityId) -> Found {
        let mut found = self.entity(id).map(|entity| self.within(entity.position, entity.radius)).unwrap_or_default();
        found.retain(|other| *other != id);
        found
    }

    /// The entities that reach into a slice of a circle, `half_arc` radians either side of `aim`.
    pub fn within_arc(&self, centre: Vec2, radius: f32, aim: Angle, half_arc: f32) -> Found {
        let mut found = self.within(centre, radius);
        let inside = |entity: &Entity| in_arc(entity.position - centre, entity.radius, aim, half_arc);
        found.retain(|id| self.entity(*id).is_some_and(inside));
        found
    }

    /// Pushes two overlapping entities apart, the larger less, and shoves them on at `bounce` units a second.
    pub fn separate(&mut self, first: EntityId, second: EntityId, bounce: f32) {
        self.push_apart([first, second], 1.0, bounce);
    }

    /// As [`Self::separate`], but over a few ticks, and with the `bounce` of the first's kind. A crush then flows
    /// and can be predicted, where it would shudder. Clients mirror this.
    pub fn jostle(&mut self, first: EntityId, second: EntityId) {
        let kind = self.entity(first).and_then(|entity| self.descriptor.kinds.get(usize::from(entity.kind)));
        self.push_apart([first, second], JOSTLE_FIRMNESS, kind.and_then(|kind| kind.bounce).unwrap_or(0.0));
    }

    /// `firmness` is the share of the overlap that is undone.
    fn push_apart(&mut self, [first, second]: [EntityId; 2], firmness: f32, bounce: f32) {
        let (Some(a), Some(b)) = (self.entity(first), self.entity(second)) else { return };
        let offset = b.position - a.position;
        let distance = offset.length();
        let overlap = a.radius + b.radius - distance;
        if overlap <= 0.0 {
            return;
        }
        let normal = if distance > 0.0 { offset * (1.0 / distance) } else { Vec2::new(1.0, 0.0) };
        let (first_mass, second_mass) = (a.radius * a.radius, b.radius * b.radius);
        for (id, away, other_mass) in [(first, -normal, second_mass), (second, normal, first_mass)] {
            let share = other_mass / (first_mass + second_mass);
            self.edit(id, |entity| {
                entity.position += away * (overlap * firmness * share);
                // Topping the shove up, not adding to it, keeps a crush from launching anyone.
                entity.shove += away * (2.0 * bounce * share - entity.shove.dot(away)).clamp(0.0, 2.0 * bounce);
            });
        }
    }
}

/// Whether a circle at `offset` reaches within `half_arc` radians of `aim`.
pub(crate) fn in_arc(offset: Vec2, radius: f32, aim: Angle, half_arc: f32) -> bool {
    let distance = offset.length();
    distance <= radius || (offset.angle() - aim).radians().abs() <= half_arc + libm::asinf(radius / distance)
}

/// The share of a stride at which a point that starts at `offset` from a circle's middle first is in it.
fn meets_circle(offset: Vec2, stride: Vec2, radius: f32) -> Option<f32> {
    let (a, b, c) = (stride.dot(stride), offset.dot(stride), offset.dot(offset) - radius * radius);
    // A miss makes it NaN, which is in no range.
    if c <= 0.0 {
        Some(0.0)
    } else {
        Some((-b - (b * b - a * c).sqrt()) / a).filter(|share| (0.0..=1.0).contains(share))
    }
}

fn meets_box(from: Vec2, stride: Vec2, area: Rect) -> Option<f32> {
    let (mut enters, mut leaves) = (0.0f32, 1.0f32);
    for (from, stride, low, high) in
        [(from.x, stride.x, area.min.x, area.max.x), (from.y, stride.y, area.min.y, area.max.y)]
    {
        let (a, b) = ((low - from) / stride, (high - from) / stride);
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters <= leaves).then_some(enters)
}
