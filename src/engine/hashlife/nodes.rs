//! The arena that holds each distinct node once, and the hash index into it.
//!
//! A thread fills the arena's free places in order. Nodes that are made together are mostly used together, and this
//! puts them in the same cache lines.

use super::exchange::Sharing;
use super::marks::{Marks, PLACES_PER_WORD};
use super::node::{Label, Node, Stamp, State, is_empty};
use super::node_index::{IndexView, NodeIndex, Probe};
use super::places::{Places, Reservation};
use super::step::Tag;
use crate::pattern::square::{Id, Quad};
use crate::platform::pages::Pages;
use crate::platform::prefetch::{load_early, prefetch};
use crate::platform::threads::ThreadPool;
use std::convert::Infallible;
use std::ops::Range;

pub(super) struct Nodes {
    /// The arena. A node's id is its position here.
    list: Pages<Node>,
    pub places: Places,
    index: NodeIndex,
}

impl Nodes {
    /// Allocates room for at least `nodes` nodes. Place 0 holds the empty square, which is its own result. Returns
    /// `None` if the system has no memory.
    pub fn with_capacity(nodes: usize) -> Option<Self> {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        let list = Pages::<Node>::new(nodes)?;
        list[0].solve(Id::EMPTY);
        Some(Self { list, places: Places::with_survivors(Marks::new(nodes)), index: NodeIndex::for_nodes(nodes)? })
    }

    /// Returns the memory that a capacity of `nodes` takes, with the index and the mark bitmaps.
    pub fn bytes_for(nodes: usize) -> usize {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        Pages::<Node>::mapped_bytes(nodes) + NodeIndex::bytes_for(nodes) + Places::bytes_for(nodes)
    }

    /// Returns the arena up to the end of its used part. Free places within that part are included.
    pub fn all(&self) -> &[Node] {
        &self.list[..self.places.end()]
    }

    #[inline(always)]
    pub fn view(&self) -> NodeView<'_> {
        NodeView { list: &self.list, index: self.index.view(), places: &self.places }
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &Node {
        self.view().get(id)
    }

    pub fn populate_ahead(&self) {
        self.places.populate_ahead(&self.list);
    }

    /// Enlarges the arena to `nodes` places, and rebuilds the index. Returns `None` if the system has no memory.
    pub fn grow(&mut self, nodes: usize, pool: &ThreadPool) -> Option<()> {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        let old_nodes = self.list.len();
        self.list.resize(nodes)?;
        if self.index.resize(nodes).is_none() {
            self.list.truncate(old_nodes);
            return None;
        }
        self.places.grow(nodes);
        self.rebuild_index(pool);
        Some(())
    }

    /// The sweep of a garbage collection. Frees the nodes that are not among the `survivors`, forgets each result for
    /// which `survives` is false, and sets all timestamps back by `ticks`. All reservations become invalid.
    pub fn keep_only(
        &mut self,
        survivors: &Marks,
        survives: impl Fn(Id) -> bool + Sync,
        ticks: Stamp,
        pool: &ThreadPool,
    ) {
        pool.divide(self.places.end(), |places, _| {
            for (place, node) in places.clone().zip(&self.list[places]) {
                let keeps_result = survives(node.result().unwrap_or(Id::EMPTY));
                node.sweep(survivors.contains(place), keeps_result, ticks);
            }
        });
        self.places = Places::with_survivors(survivors.clone());
        self.rebuild_index(pool);
    }

    /// Compacts the arena, right after a collection that kept the `survivors`: moves them to the front, and releases
    /// the memory of all but `nodes` places. Returns a function from each old id to the new one.
    pub fn compact<'a>(
        &mut self,
        survivors: &'a Marks,
        nodes: usize,
        pool: &ThreadPool,
    ) -> impl Fn(Id) -> Id + use<'a> {
        let rank = survivors.ranks();
        let renumbered = move |id: Id| if id.is_leaf() { id } else { Id::node(rank(id.index())) };
        let mut packed = Marks::new(nodes);
        for (new_place, place) in survivors.places().enumerate().skip(1) {
            let node = &self.list[place];
            let (children, label, result) = (node.children(), node.label(), node.result());
            node.free();
            self.list[new_place].write(children.map(&renumbered), label, State::from_result(result.map(&renumbered)));
            packed.insert(new_place);
        }
        self.places = Places::with_survivors(packed);
        // The index shrinks first, to make room on systems where the arena shrinks by being copied. If the system
        // refuses, the old index still serves.
        let _ = self.index.resize(self.places.capacity());
        self.list.truncate(self.places.capacity());
        self.rebuild_index(pool);
        renumbered
    }

    fn rebuild_index(&mut self, pool: &ThreadPool) {
        pool.divide(self.index.len(), |buckets, _| self.index.clear(buckets));
        pool.divide(self.places.end(), |places, is_alone| {
            self.add_to_index(places, if is_alone { Sharing::Alone } else { Sharing::Shared });
        });
    }

    /// Adds the nodes in a range of places to the index, skipping the free places.
    fn add_to_index(&self, places: Range<usize>, sharing: Sharing) {
        /// How many nodes are prefetched together: enough to keep as many cache misses under way as a core can.
        const GROUP: usize = 128;
        let NodeView { list, index, .. } = self.view();
        let mut probes = [(Id::EMPTY, Probe::default()); GROUP];
        for first in places.clone().step_by(GROUP) {
            let mut count = 0;
            for (place, node) in (first..).zip(&list[first..places.end.min(first + GROUP)]) {
                let (children, tag) = (node.children(), node.label().tag());
                probes[count] = (Id::node(place), index.probe(children, tag));
                count += usize::from(!is_empty(children));
            }
            index.load_early(probes[..count].iter().map(|&(_, probe)| probe));
            for &(id, probe) in &probes[..count] {
                let Ok(_) = index.find_or_add(probe, sharing, |_| false, || Ok::<_, Infallible>(id));
            }
        }
    }
}

/// A borrowed view of [`Nodes`] for the hot loops over a batch. It is `Copy`, so its pointers stay in registers.
#[derive(Clone, Copy)]
pub(super) struct NodeView<'a> {
    list: &'a [Node],
    pub index: IndexView<'a>,
    places: &'a Places,
}

/// A request to find or add a node that is not empty. The node gets `label` and `state` if it is new.
#[derive(Clone, Copy)]
pub(super) struct NodeRequest {
    pub children: Quad,
    pub label: Label,
    pub state: State,
    pub probe: Probe,
}

impl<'a> NodeView<'a> {
    #[inline(always)]
    pub fn get(self, id: Id) -> &'a Node {
        &self.list[id.0 as usize]
    }

    /// Prefetches the first and the last byte of a node, since one node in four straddles two cache lines.
    #[inline(always)]
    pub fn prefetch(self, id: Id) {
        let node = self.list.as_ptr().wrapping_add(id.0 as usize);
        prefetch(node);
        prefetch(node.wrapping_add(1).wrapping_byte_sub(1));
    }

    /// Loads the first and the last word of each node in WebAssembly, which has no prefetch. Elsewhere it does nothing.
    #[inline(always)]
    pub fn load_early(self, ids: &[Id]) {
        load_early(ids.iter().map(|&id| self.get(id).children()[0].0 ^ u32::from(self.get(id).label().made())));
    }

    /// Fills in, for each square of `quads`, its probe and the id of the node that most likely is that square. The
    /// caller must check each guess. All the index buckets are prefetched first, and then all the guessed nodes, so
    /// that their cache misses overlap.
    #[inline(never)]
    pub fn guess_all(self, quads: &[Quad], tag: Tag, probes: &mut [Probe], ids: &mut [Id]) {
        for (probe, &quad) in probes.iter_mut().zip(quads) {
            *probe = self.index.probe(quad, tag);
        }
        self.index.load_early(probes.iter().copied());
        for (id, &probe) in ids.iter_mut().zip(&*probes) {
            *id = self.index.likely_id(probe);
            self.prefetch(*id);
        }
        self.load_early(ids);
    }

    /// Finds the requested node, or adds it. Returns its id and whether it is new, or `None` if it is new and the arena
    /// is full.
    ///
    /// A thread that does not find the node writes it to a place that it has reserved, and then publishes the id in the
    /// index. If another thread has just published the same node, that place is freed again.
    #[inline(always)]
    pub fn intern(self, request: NodeRequest, reservation: &mut Reservation, sharing: Sharing) -> Option<(Id, bool)> {
        /// How far ahead of a new node the arena is prefetched.
        const PLACES_AHEAD: usize = 16;
        let NodeRequest { children, label, state, probe } = request;
        let mut own_copy = Id::EMPTY;
        let new_id = || -> Result<Id, ()> {
            if own_copy.is_empty() {
                own_copy = Id::node(self.places.take(reservation).ok_or(())?);
                self.get(own_copy).write(children, label, state);
                // A compare-and-swap waits for all earlier writes, so prefetch the places that are written next.
                prefetch(self.list.as_ptr().wrapping_add(own_copy.index() + PLACES_AHEAD));
            }
            Ok(own_copy)
        };
        let id = self.index.find_or_add(probe, sharing, |id| self.get(id).is(children, label.tag()), new_id).ok()?;
        if id != own_copy && !own_copy.is_empty() {
            self.get(own_copy).free();
        }
        Some((id, id == own_copy))
    }
}
