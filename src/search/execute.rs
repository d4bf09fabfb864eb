//! Runs the stages of a search, each by the method that suits it.

use super::backtrack::{self, still_lifes};
use super::problem::ancestors::ancestors;
use super::problem::value::Problem;
use super::request::plan::{Goal, Search, Wanted};
use super::results::findings::{Findings, Position};
use super::results::verifier::{Verified, Verifier};
use super::rows::{self, space::RowSpace};
use super::stages::check::check_bounded;
use super::stages::list::{Space, Stage, stages};
use super::tree::frontier::{Bottomless, Checker, Frontier, RoundOptions};
use super::tree::walk::{Candidate, Task, TreeMaker};
use super::{catalysts, rules};
use crate::analysis::Shard;
use crate::analysis::checkpoint::{Resumed, SearchCheckpoint};
use crate::engine::Settings;
use crate::error::{Result, early_stop};
use crate::format::Destination;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use std::time::Duration;

/// A search that widens says what it has ruled out only once it has run for this long, so that a quick one is quiet.
const QUIET_TIME: Duration = Duration::from_secs(1);

impl Search {
    /// Runs the search. If a limit stops it, the findings say so and hold what was found until then.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<Findings> {
        let (stages, space) = stages(self)?;
        check_bounded(self, limits)?;
        RunningSearch::new(self, Findings::empty(self, space), None, settings, limits).finish(&stages)
    }

    /// Runs the search like [`run`](Self::run), and saves its findings as JSON after each `interval` and at the end.
    ///
    /// If the file already holds this search, the search resumes from it. Any other file is kept under a new name. Such a
    /// renaming, and a save that fails on the way, are reported in a [`Notice`](crate::Notice). The SAT solver's work
    /// cannot be saved, so it starts again from the best solution so far.
    pub fn run_with_checkpoint(
        &self,
        destination: Destination,
        interval: Duration,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Findings> {
        let (stages, space) = stages(self)?;
        let mut checkpoint = SearchCheckpoint::new(destination, interval);
        let saved =
            checkpoint.resume("a search for patterns", |file| Ok(self.resumed(Findings::from_json(file)?)), limits)?;
        let findings = saved.unwrap_or_else(|| Findings::empty(self, space));
        RunningSearch::new(self, findings, Some(checkpoint), settings, limits).finish(&stages)
    }

    fn resumed(&self, saved: Findings) -> Resumed<Findings> {
        if saved.search != self.whole() || saved.shards != [self.shard].into() {
            Err("is of another search")
        } else if saved.is_finished {
            Ok((saved, "the finished search".into()))
        } else if saved.position.is_some() {
            Ok((saved, "a part of the search".into()))
        } else {
            Err("does not say what is left to search")
        }
    }
}

/// Takes any cells for a solution.
struct AcceptAll;

impl Checker for AcceptAll {
    type Accepted = ();

    fn check(&mut self, _: Candidate) -> Result<Option<()>> {
        Ok(Some(()))
    }
}

struct RunningSearch<'a> {
    search: &'a Search,
    findings: Findings,
    checkpoint: Option<SearchCheckpoint>,
    /// The settings, with one pool of memory for all threads.
    settings: Settings,
    limits: &'a Limits,
    /// The memory of the solutions.
    claim: Claim,
    /// The nodes that the trees of finished stages had.
    earlier_nodes: u64,
}

impl<'a> RunningSearch<'a> {
    fn new(
        search: &'a Search,
        findings: Findings,
        checkpoint: Option<SearchCheckpoint>,
        settings: &Settings,
        limits: &'a Limits,
    ) -> Self {
        let settings = settings.pooled();
        Self { search, findings, checkpoint, claim: settings.claim(), settings, limits, earlier_nodes: 0 }
    }

    fn finish(mut self, stages: &[Stage]) -> Result<Findings> {
        let outcome = self.run_stages(stages);
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.save_last("findings", &self.findings.to_json(), self.limits)?;
        }
        self.findings.stop = early_stop(outcome)?;
        Ok(self.findings)
    }

    fn position(&mut self) -> &mut Position {
        self.findings.position.get_or_insert_default()
    }

    /// Returns whether no later solution is wanted.
    fn has_enough(&self) -> bool {
        self.findings.has_no_ancestor || self.search.wanted == Wanted::First && self.findings.count() > 0
    }

    fn run_stages(&mut self, stages: &[Stage]) -> Result<()> {
        let (search, began) = (self.search, Instant::now());
        // Still lifes by cells come smallest first.
        let ends_at_a_solution = search.wanted == Wanted::Smallest && search.is_by_cells();
        while !self.findings.is_finished
            && !self.has_enough()
            && let Some(stage) = stages.get(self.position().stage)
        {
            self.limits.check()?;
            self.run_stage(stage)?;
            *self.position() = Position { stage: self.position().stage + 1, tasks: None };
            if self.findings.count() > 0 {
                self.findings.is_finished = ends_at_a_solution && stage.completes.is_some();
            } else if let Some(words) =
                stage.completes.as_ref().filter(|_| search.widens() || self.position().stage < stages.len())
            {
                let words = format!("{}{words}", self.findings.shard_words());
                if began.elapsed() > QUIET_TIME {
                    self.limits.note(format!("ruled out: {words}"));
                }
                self.findings.ruled_out = Some(words);
            }
        }
        // A search has no stage only if no cell of the rule can stay as it is, at any size.
        self.findings.is_finished |= !search.widens() || self.findings.count() > 0 || stages.is_empty();
        Ok(())
    }

    fn run_stage(&mut self, stage: &Stage) -> Result<()> {
        let claim = &mut self.settings.claim();
        let problem = match (&stage.space, &self.search.goal) {
            (Space::Rows(space), _) => {
                let bottomless = space.height.is_none().then_some(space);
                return self.walk(stage, &rows::tree::trees(space, claim)?, bottomless);
            }
            (&Space::StillLifes { cells, root_square }, _) => {
                return self.walk(stage, &still_lifes::trees(&self.search.rule.tables()[0], cells, root_square), None);
            }
            (Space::Trials, Goal::Catalysts(goal)) => {
                let trees =
                    catalysts::tree::trees(self.search, goal, claim, &self.settings, &self.limits.without_progress())?;
                return self.walk(stage, &trees, None);
            }
            (Space::Trials, Goal::Rules(goal)) => {
                return self.walk(stage, &rules::tree::trees(goal, self.allowed_cells(), claim, &self.settings)?, None);
            }
            (Space::Box(space), _) => space.problem(claim)?,
            (Space::Completions(cycle, area), Goal::Completion { drawing, .. }) => {
                cycle.completing(drawing, *area, claim)?
            }
            (&Space::Ancestors(rule, margin), Goal::Parent { target, generations, .. }) => {
                ancestors(rule, target, *generations as usize, Some(margin), claim)?
            }

            (&Space::AnyAncestors(rule), Goal::Parent { target, generations, .. }) => {
                self.findings.has_no_ancestor =
                    !self.is_solvable(ancestors(rule, target, *generations as usize, None, claim)?)?;
                return Ok(());
            }
            _ => unreachable!("each goal has its own kinds of stage"),
        };
        #[cfg(feature = "sat")]
        if self.prefers_sat(matches!(self.search.wanted, Wanted::First | Wanted::Smallest)) {
            return self.solve(stage, &problem);
        }
        self.walk(stage, &backtrack::tree::trees(problem), None)
    }

    /// Returns whether a problem has any solution. Every shard asks this in full.
    fn is_solvable(&self, problem: Problem) -> Result<bool> {
        #[cfg(feature = "sat")]
        if self.prefers_sat(true) {
            let mut sat =
                super::sat::solver::SatSearch::new(&problem, self.search.seed, self.settings.claim(), self.limits)?;
            return Ok(sat.next_solution()?.is_some());
        }
        let trees = backtrack::tree::trees(problem);
        let make_worker = || Ok((trees(), AcceptAll));
        let mut frontier = Frontier::new(vec![Task::WHOLE_TREE], None, &make_worker, &self.settings)?;
        let options =
            RoundOptions { most_cells: u32::MAX, wants_one: true, seed: self.search.seed, limits: self.limits };
        while !frontier.is_finished() {
            let round = frontier.run_round(&options);
            if !round.solutions.is_empty() {
                return Ok(true);
            }
            round.error.map_or(Ok(()), Err)?;
        }
        Ok(false)
    }

    /// Returns the greatest population that the search's options allow.
    fn allowed_cells(&self) -> u32 {
        self.search.cells.into_iter().chain(self.search.max_population).min().unwrap_or(u32::MAX)
    }

    /// Returns the population of the best solution so far, if the smallest is sought.
    fn cells_to_beat(&self) -> Option<u32> {
        self.findings.tally.least_population().filter(|_| self.search.wanted == Wanted::Smallest)
    }

    fn add(&mut self, solutions: Vec<Verified>) -> Result<()> {
        self.findings.tally.add(solutions, self.search);
        Ok(self.claim.raise_to(self.findings.tally.bytes as usize)?)
    }

    fn save_if_due(&mut self) {
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.save_if_due(|| self.findings.to_json(), self.limits);
        }
    }

    /// Walks what is left of a stage's tree. `bottomless` is its space, if it has ships of any length.
    fn walk(&mut self, stage: &Stage, trees: &TreeMaker, bottomless: Option<&RowSpace>) -> Result<()> {
        let (search, settings, limits) = (self.search, self.settings.clone(), self.limits);
        let unobserved = limits.without_progress();
        let make_worker = || Ok((trees(), Verifier::new(search, stage.turn, &settings, &unobserved)?));
        let saved_tasks = self.position().tasks.clone();
        let is_undivided = saved_tasks.is_none() && search.shard != Shard::WHOLE;
        let tasks = saved_tasks.unwrap_or_else(|| vec![Task::WHOLE_TREE]);
        let mut frontier =
            Frontier::new(tasks, bottomless.map(|space| space as &dyn Bottomless), &make_worker, &settings)?;
        let wants_one = search.wanted == Wanted::First;
        let mut options = RoundOptions { most_cells: self.allowed_cells(), wants_one, seed: search.seed, limits };
        let mut outcome = Ok(());
        if is_undivided {
            let shared = frontier.divide(search.shard, &options)?;
            if search.shard.sibling_with(0) == search.shard {
                outcome = self.add(shared);
            }
        }
        while outcome.is_ok() && !frontier.is_finished() && !self.has_enough() {
            // Solutions as small as the best are still sought, so that the one that is kept does not depend on the order.
            options.most_cells = self.cells_to_beat().unwrap_or(options.most_cells);
            let round = frontier.run_round(&options);
            outcome = self.add(round.solutions).and(round.error.map_or(Ok(()), Err));
            if let Some(space) = bottomless {
                let cells = space.cells(&round.deepest).cells.into_iter().map(|cell| stage.turn.apply(cell).into());
                self.findings
                    .offer_partial(Pattern::from_cells(cells)?.with_rule(search.rule.clone()).moved_to_origin()?.0);
            }
            let share_left: f64 = frontier.tasks().map(|task| task.share).sum();
            limits.report((self.earlier_nodes + frontier.nodes).into(), (1.0 - share_left).max(0.0));
            if self.checkpoint.as_ref().is_some_and(SearchCheckpoint::is_due) {
                self.position().tasks = Some(frontier.tasks().cloned().collect());
                self.save_if_due();
            }
        }
        self.earlier_nodes += frontier.nodes;
        self.position().tasks = Some(frontier.tasks().cloned().collect());
        if self.has_enough() { Ok(()) } else { outcome }
    }
}

#[cfg(feature = "sat")]
impl RunningSearch<'_> {
    /// Returns whether a problem goes to the SAT solver, which is best at finding one solution around given cells.
    fn prefers_sat(&self, wants_one: bool) -> bool {
        use super::request::plan::Method;
        self.search.method == Method::Sat
            || self.search.method == Method::Best && wants_one && self.search.given_cells().is_some()
    }

    fn solve(&mut self, stage: &Stage, problem: &Problem) -> Result<()> {
        let (search, limits) = (self.search, self.limits.without_progress());
        let mut sat = super::sat::solver::SatSearch::new(problem, search.seed, self.settings.claim(), &limits)?;
        let mut verifier = Verifier::new(search, stage.turn, &self.settings, &limits)?;
        sat.keep_to(search.shard)?;
        sat.limit_population(self.allowed_cells())?;
        while !self.has_enough() {
            if let Some(cells) = self.cells_to_beat() {
                sat.limit_population(cells - 1)?;
            }
            let Some(cells) = sat.next_solution()? else { break };
            self.add(verifier.check(cells.into())?.into_iter().collect())?;
            self.save_if_due();
        }
        Ok(())
    }
}
