//! A solver that has met a dungeon allocates nothing when it meets the like again.
#![allow(unsafe_code, reason = "counting allocations takes an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dungeon_core::{Dungeon, Position, Size, Solver};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that this call needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above, and the block came from `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Walls across the columns, with a gap at alternate ends, so that no short cut applies.
fn slalom(size: Size, spacing: usize) -> Dungeon {
    let is_open = |at: Position| {
        at.column % spacing != 1 || at.row == (at.column / spacing % 2) * (size.rows - 1)
    };
    let exit = Position::new(size.levels - 1, 0, size.columns - 1);
    Dungeon::from_fn(size, Position::new(0, 0, 0), exit, is_open).unwrap()
}

#[test]
fn a_warm_solver_allocates_nothing() {
    let sizes =
        [Size::new(3, 4, 5), Size::new(30, 30, 30), Size::new(1, 99, 99), Size::new(40, 60, 200)];
    let dungeons: Vec<_> =
        sizes.into_iter().flat_map(|size| [slalom(size, 2), slalom(size, 9)]).collect();
    let mut solver = Solver::new();
    let mut solve_all = || {
        let before = ALLOCATIONS.get();
        assert!(dungeons.iter().all(|dungeon| solver.minutes(dungeon).unwrap().is_some()));
        ALLOCATIONS.get() - before
    };
    // Pairs of buffers swap their parts, so each may need a second round to reach its size.
    assert!(solve_all() + solve_all() > 0);
    assert_eq!(solve_all(), 0);
}
