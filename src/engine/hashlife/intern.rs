//! Giving each distinct square one id, from any number of threads.

use super::arena::{Arena, Claim};
use super::store::Store;
use super::table::{Bucket, Table};
use crate::kernel::bits::Leaf;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, Quad, Squares, hash_quad};
use bytemuck::Zeroable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A square's hash above its id, or 0. With the hash here, growing never reads the squares.
#[derive(Zeroable)]
#[repr(transparent)]
pub(super) struct IndexSlot(AtomicU64);

pub(super) type Index = Table<IndexSlot>;

pub(super) fn id_of(entry: u64) -> Id {
    Id(entry as u32)
}

impl Bucket for IndexSlot {
    type Entry = u64;
    const LOADS: [usize; 2] = [10, 13];

    #[inline(always)]
    fn hash(entry: &u64) -> u32 {
        (entry >> 32) as u32
    }

    #[inline(always)]
    fn drain(&mut self, entries: &mut Vec<u64>) {
        let entry = std::mem::take(self.0.get_mut());
        entries.push(entry);
        entries.truncate(entries.len() - usize::from(entry == 0));
    }

    #[inline(always)]
    fn put(&mut self, entry: u64) -> bool {
        let is_vacant = *self.0.get_mut() == 0;
        if is_vacant {
            *self.0.get_mut() = entry;
        }
        is_vacant
    }
}

/// The store has no room: it has to grow or collect before work goes on.
#[derive(Debug)]
pub(super) struct Full;

/// One thread's claims on the store, which outlast a step and lapse in a collection.
#[derive(Default)]
pub(super) struct Claims {
    squares: [Claim; 2],
    /// Memo entries that it has reserved room for.
    pub memo: usize,
}

/// A leaf or a node.
pub(super) trait Square: Zeroable + Copy + PartialEq {
    const IS_LEAF: bool;
    /// `None` for the empty square.
    fn hash(&self) -> Option<u32>;
    fn arena(store: &Store) -> &Arena<Self>;
}

impl Square for Leaf {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn hash(&self) -> Option<u32> {
        (!self.is_empty()).then(|| (Leaf::hash(self) >> 32) as u32)
    }

    #[inline(always)]
    fn arena(store: &Store) -> &Arena<Self> {
        &store.leaves
    }
}

impl Square for Quad {
    const IS_LEAF: bool = false;

    #[inline(always)]
    fn hash(&self) -> Option<u32> {
        (*self != EMPTY_QUAD).then(|| (hash_quad(*self) >> 32) as u32)
    }

    #[inline(always)]
    fn arena(store: &Store) -> &Arena<Self> {
        &store.nodes
    }
}

/// One thread's way into the store.
pub(super) struct Interner<'a> {
    pub store: &'a Store,
    pub claims: &'a mut Claims,
    /// Whether other threads use the store too. If not, plain stores will do.
    pub shared: bool,
}

impl Interner<'_> {
    /// Interns squares in three passes, so that their cache misses overlap: the index, then the
    /// squares that it points to, then the comparison.
    #[inline(always)]
    pub fn intern_all<S: Square>(&mut self, squares: &[S], mut done: impl FnMut(usize, Id)) -> Result<(), Full> {
        const GROUP: usize = 32;
        let index = &self.store.index;
        for (group, squares) in squares.chunks(GROUP).enumerate() {
            let mut hashes = [None; GROUP];
            for (hash, square) in hashes.iter_mut().zip(squares) {
                *hash = square.hash();
                index.prefetch(hash.unwrap_or(0));
            }
            for &hash in hashes[..squares.len()].iter().flatten().filter(|_| squares.len() > 1) {
                let (first, second) = (index.home(hash), index.after(index.home(hash)));
                let [first, second] = [first, second].map(|at| index.buckets[at].0.load(Relaxed));
                let likely = if IndexSlot::hash(&first) == hash { first } else { second };
                self.store.prefetch::<S>(if IndexSlot::hash(&likely) == hash { id_of(likely) } else { Id::EMPTY });
            }
            for (at, (square, hash)) in squares.iter().zip(hashes).enumerate() {
                done(group * GROUP + at, self.intern(square, hash)?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn intern<S: Square>(&mut self, square: &S, hash: Option<u32>) -> Result<Id, Full> {
        let Some(hash) = hash else {
            return Ok(Id::EMPTY);
        };
        let (index, arena) = (&self.store.index, S::arena(self.store));
        let mut at = index.home(hash);
        loop {
            let slot = &index.buckets[at].0;
            let entry = slot.load(Acquire);
            if entry != 0 {
                let id = id_of(entry);
                if IndexSlot::hash(&entry) == hash && id.is_leaf() == S::IS_LEAF && arena.get(id.index()) == square {
                    return Ok(id);
                }
                at = index.after(at);
                continue;
            }
            let claim = &mut self.claims.squares[usize::from(S::IS_LEAF)];
            if claim.is_used_up() {
                *claim = arena.claim().filter(|claim| index.reserve(claim.places())).ok_or(Full)?;
            }
            let place = arena.write(claim, square);
            let id = if S::IS_LEAF { Id::leaf(place) } else { Id::node(place) };
            let entry = u64::from(hash) << 32 | u64::from(id.0);
            if !self.shared {
                slot.store(entry, Release);
            } else if slot.compare_exchange(0, entry, Release, Relaxed).is_err() {
                continue;
            }
            claim.publish();
            return Ok(id);
        }
    }
}

impl Squares for Interner<'_> {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        self.store.children(node)
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.store.cells(leaf)
    }
}

impl Intern for Interner<'_> {
    type Full = Full;

    fn leaf(&mut self, cells: &Leaf) -> Result<Id, Full> {
        self.intern(cells, Square::hash(cells))
    }

    fn node(&mut self, children: Quad) -> Result<Id, Full> {
        self.intern(&children, children.hash())
    }

    fn all_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<Id>, Full> {
        let mut ids = Vec::with_capacity(leaves.len());
        self.intern_all(leaves, |_, id| ids.push(id))?;
        Ok(ids)
    }
}
