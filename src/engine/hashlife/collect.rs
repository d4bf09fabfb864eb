//! Freeing the squares and results that were used least recently. Ids do not change.

use super::arena::Marks;
use super::intern::id_of;
use super::memo::{Entry, NEWEST, Tag};
use super::store::Store;
use crate::collections::Set;
use crate::pattern::square::{Id, Quad, Squares};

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

    /// Whether they take less than half of each arena and of the index.
    #[inline]
    pub fn leave_room(&self, store: &Store) -> bool {
        let [nodes, leaves] = [self.marks[0].count, self.marks[1].count];
        2 * nodes < store.nodes.capacity()
            && 2 * leaves < store.leaves.capacity()
            && 2 * (nodes + leaves) < store.index.capacity()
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
        let (before, mut room, mut oldest) = (self.memo.used(), self.memo.capacity() / 2, NEWEST + 1);
        let mut room_for_oldest = 0;
        while oldest > 0 && room > 0 && survivors.leave_room(self) {
            (oldest, room_for_oldest) = (oldest - 1, room);
            for entry in self.memo.entries().filter(|entry| entry.stamp == oldest) {
                survivors.add(self, squares_of(&entry));
                room -= 1;
                if room == 0 || !survivors.leave_room(self) {
                    break;
                }
            }
        }
        // Older results cost no squares if theirs survive anyway, so they fill what room is left.
        room_for_oldest -= room.min(room_for_oldest);
        self.memo.retain(self.memo.capacity(), |entry| {
            let stamp = std::mem::take(&mut entry.stamp);
            if !squares_of(entry).iter().fold(true, |all, &id| all & survivors.contains(id)) {
                return false;
            }
            let room = if stamp == oldest && room_for_oldest > 0 { &mut room_for_oldest } else { &mut room };
            stamp > oldest || room.checked_sub(1).map(|left| *room = left).is_some() || needed.contains(&entry.quad)
        });
        self.index.retain(self.index.capacity(), |entry| survivors.contains(id_of(*entry)));
        self.epoch = (self.memo.used(), before.saturating_sub(self.memo.used()));
        filter(&survivors);
        let [nodes, leaves] = survivors.marks;
        self.nodes.keep_only(nodes);
        self.leaves.keep_only(leaves);
    }
}
