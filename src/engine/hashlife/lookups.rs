//! Looking up the known results of a batch of squares. Most of HashLife's time is spent here.
//!
//! ~~~text
//!           | squares, found by their children | nodes that the caller has |
//! nodes     | a guess, then corrected          | as given                  |
//! results   | 7   3   ?   0   ?   7            | 5   ?   0   2             |
//! awaited   |         ^       ^                |     ^                     |    Those that this thread has
//!                                                                               claimed are also `misses`.
//! ~~~
//!
//! The numbers are the ids of results, and `?` is one that is not known yet. The *guess* for a square is the node in
//! its first slot of the hash index.
//!
//! Nine lookups in ten find a solved node at the first guess. That fast path has no branch, since one would often be
//! mispredicted. Instead, every position is written to the end of the list for the slow path, and the list's length is
//! increased only if the guess failed.

use super::intern::{Interner, StoreFull};
use super::node::{Label, State, is_empty};
use super::nodes::{NodeRequest, NodeView};
use super::step::Tag;
use crate::collections::at_least;
use crate::pattern::square::{Id, Quad};

/// The state of one batch of lookups. The vectors are reused from batch to batch, and may be longer than the batch.
#[derive(Default)]
pub(super) struct Lookups {
    /// The number of squares in the batch.
    len: usize,
    nodes: Vec<Id>,
    results: Vec<Id>,
    /// The positions at which the fast path found no result, or a node whose time of last use is out of
    /// date. `finish` fills them in, whichever thread solves them.
    awaited: Vec<u32>,
    awaited_len: usize,
    misses: Vec<Id>,
}

impl Lookups {
    /// Looks up the squares `quads` and then the nodes `given`, all for the step size that `tag` names, and claims the unsolved ones. If it
    /// fails because the store is full, no node stays claimed, and each id in `nodes` is still valid, though perhaps a
    /// wrong guess.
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
        view.guess_all(quads, tag, at_least(&mut interner.intern_state.probes, quads.len()), guessed);
        copied.copy_from_slice(given);
        let (results, slow_positions) = (at_least(&mut self.results, self.len), at_least(&mut self.awaited, self.len));
        self.awaited_len = read_results(view, quads, label, nodes, results, slow_positions);
        self.misses.clear();
        if self.awaited_len == 0 {
            return Ok(());
        }
        let outcome = self.run_slow_path(interner, quads, label);
        outcome.inspect_err(|_| self.misses.drain(..).for_each(|miss| view.get(miss).abandon()))
    }

    /// Finds or adds the right node for each position that failed the fast path, and claims it if it is unsolved and
    /// unclaimed.
    #[inline(never)]
    fn run_slow_path(&mut self, interner: &mut Interner<'_>, quads: &[Quad], label: Label) -> Result<(), StoreFull> {
        let (view, sharing) = (interner.store.nodes.view(), interner.sharing);
        for &position in &self.awaited[..self.awaited_len] {
            let position = position as usize;
            let id = &mut self.nodes[position];
            let mut is_new = false;
            if let Some(&children) = quads.get(position) {
                let request = NodeRequest {
                    children,
                    label,
                    state: State::CLAIMED,
                    probe: interner.intern_state.probes[position],
                };
                (*id, is_new) = match is_empty(children) {
                    true => (Id::EMPTY, false),
                    false => view.intern(request, &mut interner.intern_state.node_places, sharing).ok_or(StoreFull)?,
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

    /// Returns the node of each square in the batch.
    pub fn nodes(&self) -> &[Id] {
        &self.nodes[..self.len]
    }

    /// Returns the nodes that this thread has claimed, and must now solve or abandon.
    pub fn misses(&self) -> &[Id] {
        &self.misses
    }

    /// Fills in the awaited results. `wait` is called for each node that is still unsolved, and returns its result.
    #[inline(always)]
    pub fn finish<E>(&mut self, view: NodeView<'_>, mut wait: impl FnMut(Id) -> Result<Id, E>) -> Result<(), E> {
        for &position in &self.awaited[..self.awaited_len] {
            let id = self.nodes[position as usize];
            self.results[position as usize] = view.get(id).result().map_or_else(|| wait(id), Ok)?;
        }
        Ok(())
    }

    /// Returns the result of each square in the batch. They are valid only after `finish`.
    pub fn results(&self) -> &[Id] {
        &self.results[..self.len]
    }
}

/// The fast path: reads the result of each of `nodes`, and writes to `slow_positions` the positions at which the node
/// is a wrong guess, is unsolved or needs a new timestamp. Returns how many of those there are.
#[inline(never)]
fn read_results(
    view: NodeView<'_>,
    quads: &[Quad],
    label: Label,
    nodes: &[Id],
    results: &mut [Id],
    slow_positions: &mut [u32],
) -> usize {
    let mut count = 0;
    for (position, &children) in quads.iter().enumerate() {
        let node = view.get(nodes[position]);
        let (result, mismatch) = node.peek(label);
        results[position] = result;
        slow_positions[count] = position as u32;
        count += usize::from(mismatch | node.difference_from(children) != 0);
    }
    // The two loops do not share a closure, because WebAssembly would not inline it.
    for position in quads.len()..nodes.len() {
        let (result, mismatch) = view.get(nodes[position]).peek(label);
        results[position] = result;
        slow_positions[count] = position as u32;
        count += usize::from(mismatch != 0);
    }
    count
}
