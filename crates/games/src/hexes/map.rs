//! Whose land each cell is, and whose trail crosses it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_engine::{Cell, PlayerId, Tiles};

use super::GRID;

/// What stands for a player in a cell; 0 is nobody.
pub fn mark(player: PlayerId) -> u32 {
    player.index() + 1
}

pub fn land_of(value: u32) -> u32 {
    value & 0xffff
}

pub fn trail_of(value: u32) -> u32 {
    value >> 16
}

/// A cell, and then `rings` rings around it.
pub fn around(middle: Cell, rings: u32) -> Vec<Cell> {
    let mut cells = vec![middle];
    for _ in 0..rings {
        for cell in cells.clone().into_iter().flat_map(|cell| GRID.neighbours(cell)) {
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
    }
    cells
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Holding {
    size: u32,
    /// The corners of a box around all that it has ever been.
    low: Cell,
    high: Cell,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Map {
    pub tiles: Tiles,
    holdings: BTreeMap<u32, Holding>,
    /// Each owner whose last cell was taken, and its taker.
    dispossessed: Vec<(u32, u32)>,
}

fn cells_between(low: Cell, high: Cell) -> impl Iterator<Item = Cell> {
    (low.1..=high.1).flat_map(move |row| (low.0..=high.0).map(move |column| (column, row)))
}

impl Map {
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.tiles.get(cell) == 0
    }

    pub fn land(&self, cell: Cell) -> u32 {
        land_of(self.tiles.get(cell))
    }

    pub fn trail(&self, cell: Cell) -> u32 {
        trail_of(self.tiles.get(cell))
    }

    pub fn size(&self, owner: u32) -> u32 {
        self.holdings.get(&owner).map_or(0, |holding| holding.size)
    }

    pub fn lay_trail(&mut self, cell: Cell, owner: u32) {
        self.tiles.set(cell, self.land(cell) | owner << 16);
    }

    /// Another's trail across it stays.
    pub fn claim(&mut self, cell: Cell, owner: u32) {
        let loser = self.land(cell);
        if let Some(holding) = self.holdings.get_mut(&loser) {
            holding.size -= 1;
            self.dispossessed.extend((holding.size == 0).then_some((loser, owner)));
        }
        let Holding { size, low, high } =
            self.holdings.entry(owner).or_insert(Holding { size: 0, low: cell, high: cell });
        (*size, *low, *high) =
            (*size + 1, (low.0.min(cell.0), low.1.min(cell.1)), (high.0.max(cell.0), high.1.max(cell.1)));
        let trail = self.trail(cell);
        self.tiles.set(cell, owner | if trail == owner { 0 } else { trail << 16 });
    }

    /// Those who have been left with no land since the last call, each with who took the last of it.
    pub fn take_landless(&mut self) -> Vec<(u32, u32)> {
        std::mem::take(&mut self.dispossessed).into_iter().filter(|(loser, _)| self.size(*loser) == 0).collect()
    }

    /// Claims a trail and all that is then cut off from the outside, and returns how many cells that was.
    /// Beyond the arena's edge is outside too, so the edge closes no loop.
    pub fn close_loop(&mut self, trail: &[Cell], owner: u32) -> u32 {
        let before = self.size(owner);
        trail.iter().for_each(|cell| self.claim(*cell, owner));
        let Some(&Holding { low, high, .. }) = self.holdings.get(&owner) else { return 0 };
        let (low, high) = ((low.0 - 1, low.1 - 1), (high.0 + 1, high.1 + 1));
        let place = |(column, row): Cell| {
            let inside = (low.0..=high.0).contains(&column) && (low.1..=high.1).contains(&row);
            inside.then(|| ((row - low.1) * (high.0 - low.0 + 1) + column - low.0) as usize)
        };
        let mut enclosed: Vec<bool> = cells_between(low, high).map(|cell| self.land(cell) != owner).collect();
        let mut outside = vec![low];
        while let Some(cell) = outside.pop() {
            let reached = |next: &Cell| place(*next).is_some_and(|at| std::mem::take(&mut enclosed[at]));
            outside.extend(GRID.neighbours(cell).filter(reached));
        }
        cells_between(low, high)
            .zip(enclosed)
            .filter(|(_, enclosed)| *enclosed)
            .for_each(|(cell, _)| self.claim(cell, owner));
        self.size(owner) - before
    }

    pub fn erase(&mut self, trail: &[Cell], owner: u32) {
        for cell in trail {
            if self.trail(*cell) == owner {
                self.lay_trail(*cell, 0);
            }
        }
        for cell in
            self.holdings.remove(&owner).into_iter().flat_map(|holding| cells_between(holding.low, holding.high))
        {
            if self.land(cell) == owner {
                self.tiles.set(cell, self.trail(cell) << 16);
            }
        }
    }
}
