//! Giving each distinct square one id, from any number of threads.
//!
//! A thread that does not find a square writes it to a place of its own, and then publishes the id
//! in the vacant slot where its search ended. If another thread fills that slot first, it reads the
//! slot again. The winner may have added the same square, and then the loser's copy is never used.

use super::index::{IndexEntry, Sharing};
use super::squares::{Allotments, Square, SquareStore};
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Intern, Quad, Squares};

/// The store has no room: it has to grow or collect before work goes on.
#[derive(Debug)]
pub(super) struct StoreFull;

/// One thread's way to add squares.
pub(super) struct Interner<'a> {
    pub squares: &'a SquareStore,
    pub allotments: &'a mut Allotments,
    pub sharing: Sharing,
}

impl Interner<'_> {
    /// Interns squares, and passes each one's position in the list and its id to `done`.
    ///
    /// It makes three passes, so that the cache misses of each overlap: it asks for the slots of the
    /// index, then for the squares that those name, and only then compares.
    #[inline(always)]
    pub fn intern_all<S: Square>(&mut self, squares: &[S], mut done: impl FnMut(usize, Id)) -> Result<(), StoreFull> {
        /// About as many cache misses as a core can have under way.
        const GROUP: usize = 32;
        let index = &self.squares.index;
        for (group, squares) in squares.chunks(GROUP).enumerate() {
            let mut hashes = [None; GROUP];
            for (hash, square) in hashes.iter_mut().zip(squares) {
                *hash = square.index_hash();
                index.prefetch(hash.unwrap_or(0));
            }
            if squares.len() > 1 {
                for &hash in hashes[..squares.len()].iter().flatten() {
                    S::arena(self.squares).prefetch(index.likely_id(hash).index());
                }
            }
            for (position, (square, hash)) in squares.iter().zip(hashes).enumerate() {
                done(group * GROUP + position, self.intern(square, hash)?);
            }
        }
        Ok(())
    }

    /// The id of a square, given its [`Square::index_hash`].
    #[inline(always)]
    pub fn intern<S: Square>(&mut self, square: &S, hash: Option<u32>) -> Result<Id, StoreFull> {
        let Some(hash) = hash else {
            return Ok(Id::EMPTY);
        };
        let index = &self.squares.index;
        let arena = S::arena(self.squares);
        let mut bucket = index.home(hash);
        let mut own_copy = None;
        loop {
            let slot = &index.buckets[bucket];
            let entry = slot.load();
            if !entry.is_vacant() {
                let id = entry.id();
                if entry.hash() == hash && id.is_leaf() == S::IS_LEAF && arena.get(id.index()) == square {
                    return Ok(id);
                }
                bucket = index.after(bucket);
                continue;
            }
            let id = match own_copy {
                Some(id) => id,
                None => *own_copy.insert(self.store_copy(square)?),
            };
            if slot.publish(IndexEntry::new(hash, id), self.sharing) {
                return Ok(id);
            }
        }
    }

    /// Writes a square to a place that no other thread knows of.
    #[inline(always)]
    fn store_copy<S: Square>(&mut self, square: &S) -> Result<Id, StoreFull> {
        let arena = S::arena(self.squares);
        let allotment = S::allotment(self.allotments);
        loop {
            if let Some(place) = arena.fill(allotment, square) {
                return Ok(S::id_at(place));
            }
            // Each place that is allotted comes with room in the index.
            *allotment = arena.allot().filter(|new| self.squares.index.reserve(new.free_places())).ok_or(StoreFull)?;
        }
    }
}

impl Squares for Interner<'_> {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        self.squares.children(node)
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.squares.cells(leaf)
    }
}

impl Intern for Interner<'_> {
    type Full = StoreFull;

    fn leaf(&mut self, cells: &Leaf) -> Result<Id, StoreFull> {
        self.intern(cells, cells.index_hash())
    }

    fn node(&mut self, children: Quad) -> Result<Id, StoreFull> {
        self.intern(&children, children.index_hash())
    }

    fn all_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<Id>, StoreFull> {
        let mut ids = Vec::with_capacity(leaves.len());
        self.intern_all(leaves, |_, id| ids.push(id))?;
        Ok(ids)
    }
}
