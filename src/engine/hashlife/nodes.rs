//! Every distinct node, once: a list, and an index into it.
//!
//! A thread fills the list's free places in order. What is made together is mostly used together, so it shares cache lines.

use super::exchange::Sharing;
use super::marks::{Marks, PLACES_PER_WORD};
use super::node::{Label, Node, Stamp, State, is_empty};
use super::node_index::{IndexView, NodeIndex, Probe};
use super::places::{Allotment, Places};
use super::step::Tag;
use crate::pattern::square::{Id, Quad};
use crate::platform::pages::Pages;
use crate::platform::prefetch::{load_early, prefetch};
use crate::platform::threads::Crew;
use std::convert::Infallible;
use std::ops::Range;

pub(super) struct Nodes {
    list: Pages<Node>,
    pub places: Places,
    index: NodeIndex,
}

impl Nodes {
    /// Place 0 holds the empty square, which is its own result. `None` if the system has no memory.
    pub fn with_capacity(nodes: usize) -> Option<Self> {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        let list = Pages::<Node>::new(nodes)?;
        list[0].solve(Id::EMPTY);
        Some(Self { list, places: Places::around(Marks::new(nodes)), index: NodeIndex::for_nodes(nodes)? })
    }

    pub fn bytes_for(nodes: usize) -> usize {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        Pages::<Node>::mapped_bytes(nodes) + NodeIndex::bytes_for(nodes) + Places::bytes_for(nodes)
    }

    /// In the order of their places, as far as those are used.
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

    /// `None` if the system has no memory.
    pub fn grow(&mut self, nodes: usize, crew: &Crew) -> Option<()> {
        let nodes = nodes.next_multiple_of(PLACES_PER_WORD);
        let old_nodes = self.list.len();
        self.list.resize(nodes)?;
        if self.index.resize(nodes).is_none() {
            self.list.truncate(old_nodes);
            return None;
        }
        self.places.grow(nodes);
        self.rebuild_index(crew);
        Some(())
    }

    /// Frees the nodes that are not among the survivors, forgets each result unless it `survives`, and sets the stamps
    /// back by some `ticks`. All allotments lapse.
    pub fn keep_only(&mut self, survivors: &Marks, survives: impl Fn(Id) -> bool + Sync, ticks: Stamp, crew: &Crew) {
        crew.divide(self.places.end(), |places, _| {
            for (place, node) in places.clone().zip(&self.list[places]) {
                if survivors.contains(place) {
                    let result = node.result().filter(|&result| survives(result));
                    node.write(node.children(), node.label().set_back(ticks), State::with(result));
                } else {
                    node.free();
                }
            }
        });
        self.places = Places::around(survivors.clone());
        self.rebuild_index(crew);
    }

    /// Right after a collection that kept the `survivors`, moves those to the front and gives back the memory of all
    /// but `nodes` places. Returns what has become of each id.
    pub fn pack<'a>(&mut self, survivors: &'a Marks, nodes: usize, crew: &Crew) -> impl Fn(Id) -> Id + use<'a> {
        let rank = survivors.ranks();
        let renumbered = move |id: Id| if id.is_leaf() { id } else { Id::node(rank(id.index())) };
        let mut packed = Marks::new(nodes);
        for (new_place, place) in survivors.places().enumerate().skip(1) {
            let node = &self.list[place];
            let (children, label, result) = (node.children(), node.label(), node.result());
            node.free();
            self.list[new_place].write(children.map(&renumbered), label, State::with(result.map(&renumbered)));
            packed.insert(new_place);
        }
        self.places = Places::around(packed);
        // The index goes first, to make room where a list shrinks by being copied. If the system refuses, the old one
        // still serves.
        let _ = self.index.resize(self.places.capacity());
        self.list.truncate(self.places.capacity());
        self.rebuild_index(crew);
        renumbered
    }

    fn rebuild_index(&mut self, crew: &Crew) {
        crew.divide(self.index.len(), |buckets, _| self.index.clear(buckets));
        crew.divide(self.places.end(), |places, is_alone| {
            self.list_all(places, if is_alone { Sharing::Alone } else { Sharing::Shared });
        });
    }

    /// Adds the nodes at some places to the index.
    fn list_all(&self, places: Range<usize>, sharing: Sharing) {
        /// Enough to keep as many cache misses under way as a core can.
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

/// The nodes as the loops over a batch use them: a copy of this stays in registers.
#[derive(Clone, Copy)]
pub(super) struct NodeView<'a> {
    list: &'a [Node],
    pub index: IndexView<'a>,
    places: &'a Places,
}

/// A node that is not empty, and what it is to be if it is new.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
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

    /// One node in four lies in two cache lines.
    #[inline(always)]
    pub fn prefetch(self, id: Id) {
        let node = self.list.as_ptr().wrapping_add(id.0 as usize);
        prefetch(node);
        prefetch(node.wrapping_add(1).wrapping_byte_sub(1));
    }

    /// The first and the last word of each.
    #[inline(always)]
    pub fn load_early(self, ids: &[Id]) {
        load_early(ids.iter().map(|&id| self.get(id).children()[0].0 ^ u32::from(self.get(id).label().made())));
    }

    /// For each square its probe, and the id of a node that is most likely it. It asks for all the buckets of the
    /// index, and then for all those nodes, so that their cache misses overlap.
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

    /// Its id, and whether it is new. `None` if it is new and no place is free.
    ///
    /// A thread that does not find it writes it to a place of its own, and then lists that. If another thread has
    /// just listed the same node, the place is left free.
    #[inline(always)]
    pub fn intern(self, wanted: Wanted, allotment: &mut Allotment, sharing: Sharing) -> Option<(Id, bool)> {
        const PLACES_AHEAD: usize = 16;
        let Wanted { children, label, state, probe } = wanted;
        let mut own_copy = Id::EMPTY;
        let new_id = || -> Result<Id, ()> {
            if own_copy.is_empty() {
                own_copy = Id::node(self.places.take(allotment).ok_or(())?);
                self.get(own_copy).write(children, label, state);
                // A compare-and-swap waits for all earlier writes, so the places to come had better be in the cache.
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
