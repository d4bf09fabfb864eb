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
pub(super) use encode::Layout;
use encode::Width;
use memmap2::{Mmap, MmapMut};
use std::mem::MaybeUninit;

/// The generated function. Its arguments point to the rows to read, the rows to write, and the spill slots.
type Entry = unsafe extern "sysv64" fn(*const u8, *mut u8, *mut u8);

/// The generated code for one band, in executable memory.
pub(super) struct MachineCode {
    pages: Mmap,
    width: Width,
    /// The bytes from the start of the input to the end of its last row, and the same for the output.
    reach: [usize; 2],
}

impl MachineCode {
    /// Compiles a band's circuit. Returns `None` if the machine has no vectors, if the code needs too many spill slots,
    /// or if the system forbids new code.
    pub fn new(band: &Circuit, layout: &Layout, machine: Machine) -> Option<Self> {
        let width = Width::of(machine)?;
        let bytes = assemble::assemble(band, layout, width)?;
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        let reach = [layout.rows.iter().max()?, layout.next_rows.iter().max()?].map(|last| last + width.bytes());
        Some(Self { pages: pages.make_exec().ok()?, width, reach })
    }

    /// Compiles a band's circuit for [`step_band`](Self::step_band), with cells that are `spacing` bits apart.
    pub fn for_arrays(band: &Circuit, spacing: u32, machine: Machine) -> Option<Self> {
        let (bytes, rows) = (Width::of(machine)?.bytes(), band.outputs.len());
        let offsets = |count: usize| (0..count).map(|row| row * bytes).collect();
        Self::new(band, &Layout { spacing, rows: offsets(rows + 2), next_rows: offsets(rows) }, machine)
    }

    /// Takes a band with the row above and the row below it, and returns the band's next generation.
    #[inline(always)]
    pub fn step_band<V: Vector, const ROWS: usize>(&self, rows: &[V]) -> [V; ROWS] {
        let mut next = [V::splat(0); ROWS];
        self.run::<V, V>(rows, &mut next);
        next
    }

    /// Steps the band that lies in `words` as the code's layout has it, into `next`.
    #[inline(always)]
    pub fn step_words<V: Vector>(&self, words: &[u32], next: &mut [u32]) {
        self.run::<V, u32>(words, next);
    }

    /// Runs the code. Any bits have to be a valid `T`.
    #[inline(always)]
    fn run<V: Vector, T: Copy>(&self, rows: &[T], next: &mut [T]) {
        assert!(
            size_of::<V>() == self.width.bytes()
                && size_of_val(rows) >= self.reach[0]
                && size_of_val(next) >= self.reach[1]
        );
        let mut spills = MaybeUninit::<[V; MOST_SPILLS]>::uninit();
        // SAFETY: `new` had proof that the CPU has the instructions. `assemble` reads only the rows of the layout and the
        // spills that it has written, and writes only the next rows and at most `MOST_SPILLS` vectors of this size. Both
        // slices reach that far, and hold vectors or words. It changes no register but the vectors, which this convention
        // lets it.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.pages.as_ptr());
            entry(rows.as_ptr().cast(), next.as_mut_ptr().cast(), spills.as_mut_ptr().cast());
        }
    }
}
