//! Freeing the squares and results that were used least recently. Ids do not change.

use super::arena::Marks;
use super::intern::id_of;
use super::memo::{self, Entry, NEWEST, Tag};
use super::store::Store;
use crate::collections::Set;
use crate::pattern::square::{Id, Quad, Squares};

/// How much of a part stays filled. More would forget less, but collect more often.
fn share(capacity: usize) -> usize {
    capacity / 16 * 9
}

/// The squares that survive.
pub(super) struct Survivors {
    /// Nodes, then leaves.
    marks: [Marks; 2],
    pending: Vec<Id>,
}

impl Survivors {
    pub fn of(store: &Store, roots: impl IntoIterator<Item = Id>) -> Self {
        let marks = [store.nodes.capacity(), store.leaves.capacity()].map(Marks::new);
        let mut survivors = Self { marks, pending: Vec::new() };
        survivors.add(store, roots);
        survivors
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        self.marks[usize::from(id.is_leaf())].contains(id.index())
    }

    /// Adds squares with all that is in them.
    #[inline]
    pub fn add(&mut self, store: &Store, squares: impl IntoIterator<Item = Id>) {
        self.mark(squares);
        while let Some(node) = self.pending.pop() {
            self.mark(store.children(node));
        }
    }

    #[inline]
    fn mark(&mut self, squares: impl IntoIterator<Item = Id>) {
        for id in squares {
            if self.marks[usize::from(id.is_leaf())].insert(id.index()) && !id.is_leaf() {
                self.pending.push(id);
            }
        }
    }

    /// Whether they take less than their share of each arena and of the index.
    #[inline]
    pub fn leave_room(&self, store: &Store) -> bool {
        let [nodes, leaves] = [self.marks[0].count, self.marks[1].count];
        nodes < share(store.nodes.capacity())
            && leaves < share(store.leaves.capacity())
            && nodes + leaves < share(store.index.capacity())
    }

    /// The memory that a copy of them needs, with the map that copying uses.
    pub fn copy_bytes(&self) -> usize {
        const MAP_BYTES: usize = 32;
        self.marks[0].count * (size_of::<Quad>() + MAP_BYTES) + self.marks[1].count * (128 + MAP_BYTES)
    }
}

fn squares_of(entry: &Entry) -> [Id; 5] {
    let [nw, ne, sw, se] = entry.quad;
    [nw, ne, sw, se, entry.result]
}

impl Store {
    /// Keeps the `survivors`, the results that the `in_flight` squares have so far, and the most
    /// recent other results while they leave room. `filter` sees who survives. All claims lapse.
    pub fn collect(&mut self, mut survivors: Survivors, in_flight: &[(Quad, Tag)], filter: impl FnOnce(&Survivors)) {
        let mut needed = Set::default();
        for &(quad, tag) in in_flight {
            survivors.add(self, quad);
            if let Some(result) = self.memo.peek(quad, tag) {
                survivors.add(self, [result]);
                needed.insert(quad);
            }
        }
        let (before, target) = (self.memo.used(), share(self.memo.capacity()));
        let (mut room, mut oldest) = (target, NEWEST + 1);
        while oldest > 0 && room > 0 && survivors.leave_room(self) {
            oldest -= 1;
            self.memo.scan(oldest, |entry| {
                survivors.add(self, squares_of(&entry));
                room -= 1;
                room > 0 && survivors.leave_room(self)
            });
        }
        // Older results cost no squares if theirs survive anyway, so they fill what room is left.
        // That room is spread evenly, or one end of the table would be too dense to probe.
        let mut kept = 0;
        self.memo.retain(self.memo.capacity(), |entry| {
            let stamp = std::mem::take(&mut entry.stamp);
            if !squares_of(entry).iter().fold(true, |all, &id| all & survivors.contains(id)) {
                return false;
            }
            let due = ((target as u64 * u64::from(memo::hash(entry.quad, entry.tag))) >> 32) as usize;
            let is_kept =
                stamp > oldest || kept < due + 16 * usize::from(stamp == oldest) || needed.contains(&entry.quad);
            kept += usize::from(is_kept);
            is_kept
        });
        self.index.retain(self.index.capacity(), |entry| survivors.contains(id_of(*entry)));
        self.epoch = (self.memo.used(), before.saturating_sub(self.memo.used()));
        filter(&survivors);
        let [nodes, leaves] = survivors.marks;
        self.nodes.keep_only(nodes);
        self.leaves.keep_only(leaves);
    }
}
