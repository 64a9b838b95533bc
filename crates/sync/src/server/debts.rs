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
            let since = if ahead(debt.since, merged.since) < 0 { debt.since } else { merged.since };
            *merged = Debt { owed: merged.owed | debt.owed, since, ..debt };
        }
    }
    debts.truncate(kept);
}

/// Ranks go in eighths of an octave of the squared distance, from 16 units to 4,096.
const RANKS: usize = 128;
const RANK_SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - 3;
const FIRST_RANK: u32 = (16.0f32 * 16.0).to_bits() >> RANK_SHIFT;

/// What has waited counts as nearer, so that a crowd cannot starve the edge of the view. Coarse ranks can be sorted
/// by counting, which a crush needs: each viewer is owed hundreds in every tick.
pub fn put_nearest_first(debts: &mut [Debt], ranked: &mut Vec<(u32, Debt)>, scene: &Scene, camera: Vec2, now: Tick) {
    let mut places = [0; RANKS];
    ranked.extend(debts.iter().map(|debt| {
        let offset = scene.shown[debt.index as usize].position(scene.coordinate_step()) - camera;
        let nearer = 1.0 + f32::from((now as u16).wrapping_sub(debt.since)) / 16.0;
        let squared = offset.dot(offset) / (nearer * nearer);
        let rank = (squared.to_bits() >> RANK_SHIFT).saturating_sub(FIRST_RANK).min(RANKS as u32 - 1);
        (rank, *debt)
    }));
    ranked.iter().for_each(|(rank, _)| places[*rank as usize] += 1);
    places.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
    for (rank, debt) in ranked.drain(..) {
        debts[places[rank as usize]] = debt;
        places[rank as usize] += 1;
    }
}
