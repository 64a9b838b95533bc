//! A table whose ids carry a generation.
//!
//! `slotmap` does not fit: it forgets the order of its free list when saved, so a restored world
//! would hand out other ids, and it reuses an index at once, which clients could mistake.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::{TICKS_PER_SECOND, Tick, prefetch};

const REUSE_DELAY_TICKS: Tick = 5 * TICKS_PER_SECOND;

/// Names one `T` for ever: once that is removed, the id finds nothing.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T> {
    bits: u64,
    #[serde(skip)]
    of: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    fn new(index: u32, generation: u32) -> Self {
        Self::from_bits(u64::from(generation) << 32 | u64::from(index))
    }

    pub fn from_bits(bits: u64) -> Self {
        Self { bits, of: PhantomData }
    }

    pub fn to_bits(self) -> u64 {
        self.bits
    }

    /// The small number by which clients know it. Indices are reused.
    pub fn index(self) -> u32 {
        self.bits as u32
    }

    fn generation(self) -> u32 {
        (self.bits >> 32) as u32
    }
}

/// An id that finds nothing.
impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::from_bits(u64::MAX)
    }
}

// Deriving these would demand them of `T` too.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.bits.cmp(&other.bits)
    }
}
impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index(), self.generation())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slots<T> {
    /// Each slot's generation and occupant.
    slots: Vec<(u32, Option<T>)>,
    /// Empty slots with the tick from which each may be used, oldest first.
    free: VecDeque<(u32, Tick)>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: VecDeque::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T, now: Tick) -> Id<T> {
        let Some((index, _)) = self.free.pop_front_if(|(_, usable_from)| *usable_from <= now) else {
            self.slots.push((0, Some(value)));
            return Id::new(self.slots.len() as u32 - 1, 0);
        };
        let slot = &mut self.slots[index as usize];
        *slot = (slot.0.wrapping_add(1), Some(value));
        Id::new(index, slot.0)
    }

    pub fn remove(&mut self, id: Id<T>, now: Tick) -> Option<T> {
        let removed = self.occupant(id)?.take()?;
        self.free.push_back((id.index(), now + REUSE_DELAY_TICKS));
        Some(removed)
    }

    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.at(id.index()).and_then(|(present, value)| (present == id).then_some(value))
    }

    pub fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        self.occupant(id)?.as_mut()
    }

    pub fn at(&self, index: u32) -> Option<(Id<T>, &T)> {
        let (generation, occupant) = self.slots.get(index as usize)?;
        Some((Id::new(index, *generation), occupant.as_ref()?))
    }

    pub fn prefetch(&self, id: Id<T>) {
        prefetch(self.slots.as_ptr().wrapping_add(id.index() as usize));
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest index that has been used.
    pub fn indices(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Copies the slots that `other` has over ours.
    pub fn overlay(&mut self, other: &Self)
    where
        T: Clone,
    {
        self.slots.iter_mut().zip(&other.slots).for_each(|(ours, theirs)| ours.clone_from(theirs));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..self.slots.len() as u32).filter_map(|index| self.at(index))
    }

    /// Visits each value along with the one `distance` places on, if any, so that what that one needs can be prefetched.
    pub fn visit_looking_ahead(&mut self, distance: usize, mut visit: impl FnMut(&mut T, Option<&T>)) {
        let mut rest = &mut self.slots[..];
        while let Some((_, occupant)) = rest.split_off_first_mut() {
            prefetch(rest.as_ptr().wrapping_add(2 * distance));
            if let Some(value) = occupant {
                visit(value, rest.get(distance).and_then(|(_, later)| later.as_ref()));
            }
        }
    }

    fn occupant(&mut self, id: Id<T>) -> Option<&mut Option<T>> {
        let (generation, occupant) = self.slots.get_mut(id.index() as usize)?;
        (*generation == id.generation()).then_some(occupant)
    }
}
