//! From a batch of squares to their results, as far as those are known. This is most of HashLife's time.
//!
//! ~~~text
//!           | squares, found by their children | nodes that the caller has |
//! nodes     | a guess, then put right          | as given                  |
//! results   | 7   3   ?   0   ?   7            | 5   ?   0   2             |
//! awaited   |         ^       ^                |     ^                     |    Those that this thread has
//!                                                                               claimed are also `misses`.
//! ~~~
//!
//! Nine lookups in ten find a solved node at the first guess. They take no branch, which would often be guessed
//! wrong: each position is written to a list of doubts, and stays there only if the count moves on.

use super::intern::{Interner, StoreFull};
use super::node::{Label, State, is_empty};
use super::nodes::{NodeView, Wanted};
use super::step::Tag;
use crate::collections::at_least;
use crate::pattern::square::{Id, Quad};

/// The lists are kept for their allocations, and may be longer than the batch.
#[derive(Default)]
pub(super) struct Lookups {
    len: usize,
    nodes: Vec<Id>,
    results: Vec<Id>,
    /// The positions of the results that were not there yet, whoever works on them.
    awaited: Vec<u32>,
    awaited_len: usize,
    misses: Vec<Id>,
}

impl Lookups {
    /// Looks up `quads` and then `given`, all under one tag. If the store is full, it has claimed nothing, and each
    /// of its nodes is still some node.
    #[inline(always)]
    pub fn run(
        &mut self,
        interner: &mut Interner<'_>,
        quads: &[Quad],
        given: &[Id],
        tag: Tag,
    ) -> Result<(), StoreFull> {
        let (view, label) = (interner.store.nodes.view(), Label::new(tag, interner.stamp));
        self.len = quads.len() + given.len();
        let nodes = at_least(&mut self.nodes, self.len);
        let (guessed, copied) = nodes.split_at_mut(quads.len());
        view.guess_all(quads, tag, at_least(&mut interner.desk.probes, quads.len()), guessed);
        copied.copy_from_slice(given);
        let (results, doubts) = (at_least(&mut self.results, self.len), at_least(&mut self.awaited, self.len));
        self.awaited_len = read_results(view, quads, label, nodes, results, doubts);
        self.misses.clear();
        if self.awaited_len == 0 {
            return Ok(());
        }
        let outcome = self.resolve_doubts(interner, quads, label);
        outcome.inspect_err(|_| self.misses.drain(..).for_each(|miss| view.get(miss).abandon()))
    }

    /// Finds or makes the true node of each doubtful position, and claims it if nobody has.
    #[inline(never)]
    fn resolve_doubts(&mut self, interner: &mut Interner<'_>, quads: &[Quad], label: Label) -> Result<(), StoreFull> {
        let (view, sharing) = (interner.store.nodes.view(), interner.sharing);
        for &position in &self.awaited[..self.awaited_len] {
            let position = position as usize;
            let id = &mut self.nodes[position];
            let mut is_new = false;
            if let Some(&children) = quads.get(position) {
                let wanted = Wanted { children, label, state: State::CLAIMED, probe: interner.desk.probes[position] };
                (*id, is_new) = match is_empty(children) {
                    true => (Id::EMPTY, false),
                    false => view.intern(wanted, &mut interner.desk.node_places, sharing).ok_or(StoreFull)?,
                };
            }
            let node = view.get(*id);
            if !is_new {
                node.note_use(label.last_used());
            }
            if is_new || node.claim(sharing) {
                self.misses.push(*id);
            }
        }
        Ok(())
    }

    pub fn nodes(&self) -> &[Id] {
        &self.nodes[..self.len]
    }

    /// The nodes that this thread now has to solve or abandon.
    pub fn misses(&self) -> &[Id] {
        &self.misses
    }

    /// Fills in the awaited results. `wait` is called for a node that has none yet.
    #[inline(always)]
    pub fn finish<E>(&mut self, view: NodeView<'_>, mut wait: impl FnMut(Id) -> Result<Id, E>) -> Result<(), E> {
        for &position in &self.awaited[..self.awaited_len] {
            let id = self.nodes[position as usize];
            self.results[position as usize] = view.get(id).result().map_or_else(|| wait(id), Ok)?;
        }
        Ok(())
    }

    /// Once it is finished.
    pub fn results(&self) -> &[Id] {
        &self.results[..self.len]
    }
}

/// Reads the results of the nodes that are beyond doubt, and returns how many `doubts` there are.
#[inline(never)]
fn read_results(
    view: NodeView<'_>,
    quads: &[Quad],
    label: Label,
    nodes: &[Id],
    results: &mut [Id],
    doubts: &mut [u32],
) -> usize {
    let mut count = 0;
    for (position, &children) in quads.iter().enumerate() {
        let node = view.get(nodes[position]);
        let (result, doubt) = node.peek(label);
        results[position] = result;
        doubts[count] = position as u32;
        count += usize::from(doubt | node.difference_from(children) != 0);
    }
    // One closure for both loops would be a call in WebAssembly.
    for position in quads.len()..nodes.len() {
        let (result, doubt) = view.get(nodes[position]).peek(label);
        results[position] = result;
        doubts[count] = position as u32;
        count += usize::from(doubt != 0);
    }
    count
}
