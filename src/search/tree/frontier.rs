//! The tasks that are left of a tree, and the rounds in which threads walk them.
//!
//! Tasks are split from the top while there are too few, so the search is breadth first near the root and depth first
//! below. A tree without a bottom also has a limit on depth, at which tasks are *parked* until it rises, and drops each
//! task whose root has a state that an earlier root had. There are only so many states, so such a search ends too.

use super::walk::{AnyTree, Candidate, Choice, Task, WalkLimits, Walked};
use crate::analysis::Shard;
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::platform::threads::on_each;
use crate::rule::Rule;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The tasks of a full round: many for each thread of a large machine, so that all end together.
const TASKS_PER_ROUND: usize = 512;
/// The nodes that a task gets in the first round. They double in each round, so that a small tree is split early.
const FIRST_NODES: u64 = 32;
/// The most nodes that a task gets in a round: about a millisecond, of which going down its path again takes 1%.
const MOST_NODES: u64 = 1 << 14;
/// No threads are started until this many nodes have been walked, which takes as long as starting some does.
const NODES_ALONE: u64 = 1 << 12;
/// A tree without a bottom gets one more task for this many nodes walked. More tasks find shorter solutions, but each
/// is walked again whenever the limit on depth rises.
const NODES_PER_TASK: u64 = 1 << 16;
/// The most tasks that are asked for. This many paths take some megabytes.
const MOST_TASKS: usize = 1 << 15;
/// The limit on depth is at most this many of its steps below a task's root. The states in between are not checked
/// for repeats, so a longer stretch could go round a cycle in exponentially many ways.
const MOST_STEPS_BELOW_ROOT: usize = 8;

/// What the frontier needs to know of a tree that may go on for ever.
pub(in crate::search) trait Bottomless: Sync {
    /// The number of levels by which the limit on depth rises.
    fn depth_step(&self) -> usize;

    /// Returns the state of the node at the end of a path. Nodes with equal states have the same subtrees.
    fn state(&self, path: &[Choice]) -> Vec<Choice>;
}

/// Checks the solutions that one thread finds.
pub(in crate::search) trait Checker: Send {
    type Accepted: Send;

    /// Returns `None` for a solution that is not wanted.
    fn check(&mut self, candidate: Candidate) -> Result<Option<Self::Accepted>>;
}

/// One thread's copy of the tree, with its checker.
pub(in crate::search) type Worker<C> = (Box<dyn AnyTree>, C);

/// What became of a task, its accepted solutions, and the claim for its new tasks.
type Outcome<Accepted> = (Walked, Vec<Accepted>, Claim);

/// What a round is to do.
pub(in crate::search) struct RoundOptions<'a> {
    pub most_cells: u32,
    /// Whether a task is suspended at its first accepted solution.
    pub wants_one: bool,
    pub seed: Option<u64>,
    pub limits: &'a Limits,
}

/// What a round has found.
pub(in crate::search) struct Round<Accepted> {
    /// The accepted solutions, in an order that does not depend on the threads.
    pub solutions: Vec<Accepted>,
    /// The longest path that was walked in a tree without a bottom.
    pub deepest: Vec<Choice>,
    /// The first error or stop. The tasks that it affected are as they were before the round.
    pub error: Option<Error>,
}

pub(in crate::search) struct Frontier<'a, C> {
    queue: VecDeque<Task>,
    /// The tasks that have reached `depth_limit`.
    parked: Vec<Task>,
    depth_limit: usize,
    bottomless: Option<&'a dyn Bottomless>,
    /// The states that have been the roots of tasks.
    root_states: Capped<Set<Vec<Choice>>>,
    /// The nodes walked so far.
    pub nodes: u64,
    nodes_per_task: u64,
    /// The least number of tasks to split the tree into.
    least_tasks: usize,
    workers: Vec<Mutex<Option<Worker<C>>>>,
    make_worker: &'a (dyn Fn() -> Result<Worker<C>> + Sync),
    kernel: Kernel,
    /// The memory of the tasks.
    claim: Claim,
}

impl<'a, C: Checker> Frontier<'a, C> {
    pub fn new(
        tasks: Vec<Task>,
        bottomless: Option<&'a dyn Bottomless>,
        make_worker: &'a (dyn Fn() -> Result<Worker<C>> + Sync),
        settings: &Settings,
    ) -> Result<Self> {
        let longest_path = tasks.iter().map(|task| task.path.len()).max().unwrap_or(0);
        Ok(Self {
            queue: tasks.into(),
            parked: Vec::new(),
            depth_limit: bottomless.map_or(usize::MAX, |tree| longest_path + tree.depth_step()),
            bottomless,
            root_states: Capped::new(settings.claim()),
            nodes: 0,
            nodes_per_task: FIRST_NODES,
            least_tasks: TASKS_PER_ROUND,
            workers: (0..settings.threads()).map(|_| Mutex::new(None)).collect(),
            make_worker,
            kernel: Kernel::new(&Rule::default(), settings.simd)?,
            claim: settings.claim(),
        })
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.queue.iter().chain(&self.parked)
    }

    fn task_count(&self) -> usize {
        self.queue.len() + self.parked.len()
    }

    pub fn is_finished(&self) -> bool {
        self.task_count() == 0
    }

    /// Walks the top of the tree as every shard does, until there are many tasks for each, and then keeps those of
    /// `shard`. Returns the solutions that were found on the way. After an error the frontier is of no use.
    pub fn divide(&mut self, shard: Shard, options: &RoundOptions) -> Result<Vec<C::Accepted>> {
        /// A tree that stays narrow is divided as it is after this many rounds, each of some milliseconds.
        const MOST_ROUNDS: usize = 256;
        self.least_tasks = MOST_TASKS.min(TASKS_PER_ROUND * shard.shard_count() as usize);
        let mut solutions = Vec::new();
        for _ in 0..MOST_ROUNDS {
            if self.is_finished() || self.task_count() >= self.least_tasks {
                break;
            }
            self.nodes_per_task = self.nodes_per_task.min(8 * FIRST_NODES);
            let round = self.run_round(options);
            round.error.map_or(Ok(()), Err)?;
            solutions.extend(round.solutions);
        }
        // A stop may have cut a walk short, and other shards would then divide the tree differently.
        options.limits.check()?;
        let all: Vec<Task> = self.queue.drain(..).chain(self.parked.drain(..)).collect();
        self.queue = (0..).zip(all).filter(|&(number, _)| shard.sibling_with(number) == shard).map(|it| it.1).collect();
        self.queue.iter_mut().for_each(|task| task.share *= f64::from(shard.shard_count()));
        self.least_tasks = TASKS_PER_ROUND;
        Ok(solutions)
    }

    /// Walks the first tasks of the queue for a while.
    pub fn run_round(&mut self, options: &RoundOptions) -> Round<C::Accepted> {
        let wanted_tasks = match self.bottomless {
            Some(_) => ((self.nodes / NODES_PER_TASK) as usize).clamp(self.least_tasks, MOST_TASKS),
            None => self.least_tasks,
        };
        self.unpark_if_due(wanted_tasks);
        let missing_tasks = wanted_tasks.saturating_sub(self.task_count());
        let batch: Vec<Task> = self.queue.drain(..self.queue.len().min(TASKS_PER_ROUND)).collect();
        let longest_stretch = self.bottomless.map_or(usize::MAX, |tree| MOST_STEPS_BELOW_ROOT * tree.depth_step());
        let walk_limits = WalkLimits {
            nodes: self.nodes_per_task,
            depth: self.depth_limit,
            new_tasks: missing_tasks.div_ceil(batch.len().max(1)),
            least_root: self.depth_limit.saturating_sub(longest_stretch),
            most_cells: options.most_cells,
            seed: options.seed,
        };
        self.nodes_per_task = MOST_NODES.min(2 * self.nodes_per_task);

        let mut round = Round { solutions: Vec::new(), deepest: Vec::new(), error: None };
        let outcomes = self.walk_all(&batch, walk_limits, options);
        let mut new_claims = Vec::new();
        for (task, outcome) in batch.into_iter().zip(outcomes) {
            match outcome {
                Ok((walked, solutions, claim)) => {
                    new_claims.push(claim);
                    self.nodes += walked.nodes;
                    round.solutions.extend(solutions);
                    if walked.deepest.len() > round.deepest.len() {
                        round.deepest = walked.deepest;
                    }
                    for rest in walked.tasks {
                        let has_new_root = rest.root > task.root;
                        self.add(rest, has_new_root, &mut round.error);
                    }
                }
                Err(error) => {
                    round.error.get_or_insert(error);
                    self.queue.push_back(task);
                }
            }
        }
        drop(new_claims);
        let bytes = self.tasks().map(Task::bytes).sum();
        round.error = round.error.or(self.claim.raise_to(bytes).err().map(Error::from));
        round
    }

    /// Once too few tasks are queued to fill a round, queues the parked ones. They are split further if there are too
    /// few, and otherwise may go deeper.
    fn unpark_if_due(&mut self, wanted_tasks: usize) {
        let Some(tree) = self.bottomless.filter(|_| self.queue.len() < TASKS_PER_ROUND / 4) else { return };
        if self.queue.len() > self.parked.len() / 4 {
            return;
        }
        if self.task_count() >= wanted_tasks / 2 || self.parked.iter().all(|task| task.root == task.path.len()) {
            self.depth_limit += tree.depth_step();
        }
        self.queue.extend(self.parked.drain(..));
    }

    /// Queues or parks a task, unless it has a new root whose state another task has had.
    fn add(&mut self, task: Task, has_new_root: bool, error: &mut Option<Error>) {
        if let Some(tree) = self.bottomless.filter(|_| has_new_root) {
            let state = tree.state(&task.path[..task.root]);
            if self.root_states.contains(&state) {
                return;
            }
            match self.root_states.claim_for_item(size_of_val(&*state)).and_then(|()| self.root_states.with_room(1)) {
                Ok(states) => drop(states.insert(state)),
                Err(stop) => drop(error.get_or_insert(stop.into())),
            }
        }
        if task.path.len() > self.depth_limit { self.parked.push(task) } else { self.queue.push_back(task) }
    }

    /// Walks each task of a batch on some thread.
    fn walk_all(
        &self,
        batch: &[Task],
        walk_limits: WalkLimits,
        options: &RoundOptions,
    ) -> Vec<Result<Outcome<C::Accepted>>> {
        let (workers, make_worker, kernel, pool) = (&self.workers, self.make_worker, &self.kernel, &self.claim);
        let walk = |worker: &mut Option<Worker<C>>, task: &Task| {
            options.limits.check()?;
            let (tree, checker) = match worker {
                Some(worker) => worker,
                none => none.insert(make_worker()?),
            };
            let mut solutions = Vec::new();
            let walked = tree.walk(kernel, task, walk_limits, &mut |candidate| {
                solutions.extend(checker.check(candidate)?);
                Ok(options.limits.check().is_ok() && (solutions.is_empty() || !options.wants_one))
            })?;
            // One walk can split off thousands of tasks, so the end of the round would be too late for their claim.
            let mut claim = pool.sibling();
            claim.raise_to(walked.tasks.iter().map(Task::bytes).sum())?;
            Ok((walked, solutions, claim))
        };
        let next = AtomicUsize::new(0);
        let threads = if self.nodes < NODES_ALONE { 1 } else { workers.len().min(batch.len()) };
        let on_thread = |thread: usize| -> Vec<_> {
            let mut worker = workers[thread].lock().unwrap_or_else(PoisonError::into_inner);
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            numbers.map_while(|number| Some((number, walk(&mut worker, batch.get(number)?)))).collect()
        };
        let mut outcomes: Vec<_> = on_each(threads, on_thread).into_iter().flatten().collect();
        outcomes.sort_unstable_by_key(|&(number, _)| number);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }
}
