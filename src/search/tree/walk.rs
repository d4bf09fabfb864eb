//! The depth-first walk of one task, which can be suspended at any node and split.
//!
//! ~~~text
//!            o            path = a b c, root = 1
//!            | a          The first `root` choices are fixed: other tasks have their siblings.
//!        x   o   .        x: walked already    .: still to walk
//!          / | b
//!         x  o  .
//!            c            The last choice is the next to be tried.
//! ~~~

use crate::collections::split_mix;
use crate::error::{Error, Result, Stop};
use crate::geometry::CellList;
use crate::kernel::Kernel;
use crate::search::{Fit, Reaction};
use serde::{Deserialize, Serialize};

/// A branch at a node: a row of cells, or the value of one cell.
pub(in crate::search) type Choice = u16;

/// What a choice leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Node {
    /// No solution lies below.
    Dead,
    Open,
    /// A solution, below which there is nothing.
    Solved,
}

/// What a solution has beside its cells.
pub(in crate::search) enum Details {
    None,
    Reaction(Box<Reaction>),
    Fit(Box<Fit>),
}

/// A solution as a method comes up with it, before it is run again.
pub(in crate::search) struct Candidate {
    pub cells: CellList,
    pub details: Details,
}

impl From<CellList> for Candidate {
    fn from(cells: CellList) -> Self {
        Self { cells, details: Details::None }
    }
}

/// A search tree with a current node, which starts as the root.
pub(in crate::search) trait Tree: Send {
    /// Appends the choices at the current node. They must depend only on the path to it.
    fn list_choices(&mut self, choices: &mut Vec<Choice>);

    /// Goes down by one of those choices. Every call is followed by one of [`leave`](Self::leave).
    fn enter(&mut self, choice: Choice) -> Node;

    fn leave(&mut self);

    /// Returns the solution of the current node, which is solved.
    fn candidate(&self) -> Candidate;

    /// Returns the work done since the last call, in units of a simple node: about a tenth of a microsecond.
    #[inline(always)]
    fn take_work(&mut self) -> u64 {
        1
    }

    /// Allows the tree to call a node dead if all solutions below it have more than `cells` cells.
    fn limit_population(&mut self, _cells: u32) {}

    /// Returns the limit that the tree has met inside a node, if any. The walk's results are then void.
    fn stop(&self) -> Option<Stop> {
        None
    }
}

/// The part of a subtree that is still to be walked. The module's picture shows the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::search) struct Task {
    pub path: Vec<Choice>,
    pub root: usize,
    /// An estimate of the task's share of the whole tree, for progress reports.
    pub share: f64,
}

impl Task {
    pub const WHOLE_TREE: Self = Self { path: Vec::new(), root: 0, share: 1.0 };

    /// Returns the most memory that the task takes. While a queue doubles, it has three places for each task.
    pub fn bytes(&self) -> usize {
        /// The smallest allocation of common allocators, with its header.
        const LEAST_ALLOCATION: usize = 32;
        3 * size_of::<Self>() + LEAST_ALLOCATION + size_of_val(&*self.path)
    }
}

/// When a walk is suspended, and how its task is split then.
#[derive(Clone, Copy)]
pub(in crate::search) struct WalkLimits {
    pub nodes: u64,
    pub depth: usize,
    /// How many new tasks should be split off, from the top of the subtree.
    pub new_tasks: usize,
    /// All tasks that result have at least this root.
    pub least_root: usize,
    pub most_cells: u32,
    /// The seed that shuffles the choices at each node, if any.
    pub seed: Option<u64>,
}

/// The result of walking a task for a while.
#[derive(Default)]
pub(in crate::search) struct Walked {
    /// The tasks that are left of it. The first is the one that goes on where the walk was.
    pub tasks: Vec<Task>,
    pub nodes: u64,
    /// The longest path to an open node, if the walk had a limit on its depth.
    pub deepest: Vec<Choice>,
}

/// A function that gets each solution, and returns whether the walk is to go on.
pub(super) type OnSolution<'a> = &'a mut dyn FnMut(Candidate) -> Result<bool>;

/// A tree of any type. Each type gets its own copy of the walk's loop, for the instruction set of `kernel`.
pub(in crate::search) trait AnyTree: Send {
    fn walk(&mut self, kernel: &Kernel, task: &Task, limits: WalkLimits, on_solution: OnSolution) -> Result<Walked>;
}

/// A function that makes a copy of one tree for each thread.
pub(in crate::search) type TreeMaker = Box<dyn Fn() -> Box<dyn AnyTree> + Sync>;

impl<T: Tree> AnyTree for T {
    fn walk(&mut self, kernel: &Kernel, task: &Task, limits: WalkLimits, on_solution: OnSolution) -> Result<Walked> {
        self.limit_population(limits.most_cells);
        let room = 2 * task.path.len();
        let (path, pending, level_starts) =
            (Vec::with_capacity(room), Vec::with_capacity(4 * room), Vec::with_capacity(room));
        let mut walk = Walk { tree: self, limits, path, pending, level_starts };
        let walked = kernel.vectorised(
            #[inline(always)]
            || {
                walk.resume(task)?;
                // What going down costs depends on the thread's earlier tasks, so it must not count.
                walk.tree.take_work();
                walk.run(task, on_solution)
            },
        );
        walk.path.iter().for_each(|_| walk.tree.leave());
        self.stop().map_or(walked, |stop| Err(stop.into()))
    }
}

/// The stack of a depth-first walk.
struct Walk<'a, T> {
    tree: &'a mut T,
    limits: WalkLimits,
    /// The choices that lead to the tree's current node.
    path: Vec<Choice>,
    /// The choices that are still to be tried at each node of the path. The next is the last.
    pending: Vec<Choice>,
    /// Where the choices of each node of the path start in `pending`.
    level_starts: Vec<usize>,
}

impl<T: Tree> Walk<'_, T> {
    /// Pushes the choices of the current node.
    #[inline(always)]
    fn expand(&mut self) {
        let start = self.pending.len();
        self.level_starts.push(start);
        self.tree.list_choices(&mut self.pending);
        match self.limits.seed {
            None => self.pending[start..].reverse(),
            Some(seed) => shuffle(&mut self.pending[start..], split_mix(seed) ^ self.path.len() as u64),
        }
    }

    /// Goes down to where a task was suspended.
    #[inline(always)]
    fn resume(&mut self, task: &Task) -> Result<()> {
        for depth in 0..task.path.len().max(1) {
            self.expand();
            let (start, Some(&choice)) = (self.level_starts[depth], task.path.get(depth)) else { break };
            let Some(later_choices) = self.pending[start..].iter().position(|&other| other == choice) else {
                return Err(Error::Invalid("the saved state of the search is damaged".into()));
            };
            self.pending.truncate(start + if depth < task.root { 0 } else { later_choices });
            if depth + 1 == task.path.len() {
                self.pending.push(choice);
            } else if self.tree.enter(choice) == Node::Open {
                self.path.push(choice);
            } else {
                // The limit on the population has fallen since the task was suspended.
                self.tree.leave();
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, task: &Task, on_solution: OnSolution) -> Result<Walked> {
        let mut walked = Walked::default();
        let mut deepest = if self.limits.depth == usize::MAX { usize::MAX } else { 0 };
        while let Some(&choice) = self.pending.last() {
            while self.level_starts.last() == Some(&self.pending.len()) {
                self.level_starts.pop();
                self.path.pop();
                self.tree.leave();
            }
            if walked.nodes >= self.limits.nodes || self.path.len() >= self.limits.depth {
                walked.tasks = self.suspend(task);
                break;
            }
            self.pending.pop();
            let node = self.tree.enter(choice);
            walked.nodes += self.tree.take_work();
            if node == Node::Open {
                self.path.push(choice);
                self.expand();
                if self.path.len() > deepest {
                    deepest = self.path.len();
                    walked.deepest.clone_from(&self.path);
                }
                continue;
            }
            let candidate = (node == Node::Solved).then(|| self.tree.candidate());
            self.tree.leave();
            if let Some(candidate) = candidate
                && !on_solution(candidate)?
            {
                self.limits.nodes = walked.nodes;
            }
        }
        Ok(walked)
    }

    /// Returns the tasks that are left: this walk's own, and those split off from the top of its subtree.
    #[inline(never)]
    fn suspend(&self, task: &Task) -> Vec<Task> {
        let (&next, siblings) = self.pending.split_last().expect("a walk with no choice left is over");
        let mut own = Task { path: [&self.path[..], &[next]].concat(), ..*task };
        let mut tasks = Vec::new();
        while let Some(&start) = self.level_starts.get(own.root) {
            let siblings = &siblings[start..self.level_starts.get(own.root + 1).copied().unwrap_or(siblings.len())];
            if !siblings.is_empty() && tasks.len() >= self.limits.new_tasks && own.root >= self.limits.least_root {
                break;
            }
            let fixed = &self.path[..own.root];
            own.share /= (siblings.len() + 1) as f64;
            own.root += 1;
            tasks.extend(siblings.iter().rev().map(|&sibling| Task { path: [fixed, &[sibling]].concat(), ..own }));
        }
        tasks.insert(0, own);
        tasks
    }
}

/// Puts choices in an order that depends only on them and on `salt`.
#[inline(never)]
fn shuffle(choices: &mut [Choice], salt: u64) {
    choices.sort_unstable_by_key(|&choice| split_mix(split_mix(salt) ^ u64::from(choice)));
}
