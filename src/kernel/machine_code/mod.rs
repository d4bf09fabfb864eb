//! A just-in-time compiler from a rule's circuit to x86-64 machine code.
//!
//! `select` turns gates into instructions, `assemble` gives those their registers, and `encode` writes the bytes.
//! The code is a straight line with no branch, and touches only the three arrays that it is given.

mod assemble;
mod encode;
mod select;

use super::circuit::Circuit;
use super::simd::Machine;
use super::vector::Vector;
use assemble::MOST_SPILLS;
use encode::Width;
use memmap2::{Mmap, MmapMut};
use std::mem::MaybeUninit;

/// The generated function. Its arguments point to the rows to read, the rows to write, and the spill slots.
type Entry<V> = unsafe extern "sysv64" fn(*const V, *mut V, *mut V);

/// The generated code for one band, in executable memory.
pub(super) struct MachineCode {
    pages: Mmap,
    width: Width,
    /// The rows that the code writes. It reads two more.
    rows: usize,
}

impl MachineCode {
    /// Compiles a band's circuit, for cells that are `spacing` bits apart. Returns `None` if the machine has no vectors,
    /// if the code needs too many spill slots, or if the system forbids new code.
    pub fn new(band: &Circuit, spacing: u32, machine: Machine) -> Option<Self> {
        let width = match machine {
            Machine::Portable => return None,
            Machine::Avx2(_) => Width::Avx2,
            Machine::Avx512(_) => Width::Avx512,
        };
        let bytes = assemble::assemble(band, spacing, width)?;
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        Some(Self { pages: pages.make_exec().ok()?, width, rows: band.outputs.len() })
    }

    /// Takes a band with the row above and the row below it, and returns the band's next generation.
    #[inline(always)]
    pub fn step<V: Vector, const ROWS: usize>(&self, rows: &[V]) -> [V; ROWS] {
        assert!(size_of::<V>() == self.width.bytes() && self.rows == ROWS && rows.len() == ROWS + 2);
        let mut next = MaybeUninit::<[V; ROWS]>::uninit();
        let mut spills = MaybeUninit::<[V; MOST_SPILLS]>::uninit();
        // SAFETY: `new` had proof that the CPU has the instructions. `assemble` reads only `rows` and the spills
        // that it has written, stays within `MOST_SPILLS`, and writes every row of `next`, all in vectors of this
        // size. It changes no register but the vectors, which this convention lets it.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry<V>>(self.pages.as_ptr());
            entry(rows.as_ptr(), next.as_mut_ptr().cast(), spills.as_mut_ptr().cast());
            next.assume_init()
        }
    }
}
