//! What a viewer is owed, put in the order in which it is paid.

use throng_engine::{Tick, Vec2};

use crate::Scene;
use crate::wire::ahead;

/// An entity, and what a viewer is or was owed of it.
#[derive(Clone, Copy, Default)]
pub struct Debt {
    pub index: u32,
    pub owed: u8,
    /// The low bits of the tick since which it has been owed.
    pub since: u16,
}

/// Leaves one debt for each entity. `places` is a hash table, small enough to stay in the processor's cache,
/// of one more than each kept debt's place.
pub fn merge(debts: &mut Vec<Debt>, places: &mut Vec<u32>, entities: usize) {
    let mask = entities.min(8 * debts.len()).next_power_of_two() - 1;
    // With a place for every entity, the index is its own hash.
    let spread = if entities <= mask + 1 { 1 << 32 } else { 0x9e37_79b9_7f4a_7c15 };
    places.clear();
    places.resize(mask + 1, 0);
    let mut kept = 0;
    for at in 0..debts.len() {
        let debt = debts[at];
        let mut slot = (u64::from(debt.index).wrapping_mul(spread) >> 32) as usize & mask;
        while places[slot] != 0 && debts[places[slot] as usize - 1].index != debt.index {
            slot = (slot + 1) & mask;
        }
        if places[slot] == 0 {
            debts[kept] = debt;
            kept += 1;
            places[slot] = kept as u32;
        } else {
            let merged = &mut debts[places[slot] as usize - 1];
            merged.owed |= debt.owed;
            merged.since = if ahead(debt.since, merged.since) < 0 { debt.since } else { merged.since };
        }
    }
    debts.truncate(kept);
}

/// Puts the nearest `count` first, in order. What has waited counts as nearer, so that a crowd cannot starve the
/// edge of the view.
pub fn put_nearest_first(
    (debts, count): (&mut Vec<Debt>, usize),
    ranked: &mut Vec<(u32, Debt)>,
    scene: &Scene,
    camera: Vec2,
    now: Tick,
) {
    ranked.extend(debts.drain(..).map(|debt| {
        let distance = scene.shown[debt.index as usize].position(scene.coordinate_step()).distance(camera);
        let waited = f32::from((now as u16).wrapping_sub(debt.since));
        ((distance / (1.0 + waited / 16.0)).to_bits(), debt)
    }));
    let nearest = match count < ranked.len() {
        true => ranked.select_nth_unstable_by_key(count, |(rank, _)| *rank).0,
        false => ranked,
    };
    nearest.sort_unstable_by_key(|(rank, _)| *rank);
    debts.extend(ranked.drain(..).map(|(_, debt)| debt));
}
