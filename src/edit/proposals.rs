//! The searches that an editor offers for its selection, each with the choices made that suit a few drawn cells.

use crate::analysis::{Collider, Collision};
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::pattern::{Pattern, random};
use crate::search::{Findings, Outcome, PartialPattern, Search, Wanted};

/// The most collisions that are proposed. A person looks through no more.
const MOST_PROPOSALS: usize = 200;
/// The furthest that a still life may reach beyond the drawn cells. Few that exist need more.
const WIDEST_MARGIN: i64 = 6;
/// The most cells on a side of a drawing to complete. Backtracking finishes nothing near that size.
const LONGEST_SIDE: u32 = 256;

/// What to search for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Question {
    /// A pattern that becomes the cells in one generation.
    Parent,
    /// A still life that has all the live cells, with as few others as the narrowest margin allows.
    StillLife,
    /// Every way in which this ship hits the cells.
    Collisions(Pattern),
}

/// One result of a search, which [`Action::Substitute`](super::Action::Substitute) can put in the place of the selection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// The cells, where they belong.
    pub cells: Pattern,
    /// A few words on what they are, or on what they leave.
    pub caption: String,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposals {
    /// The results, best first.
    pub list: Vec<Proposal>,
    /// A sentence on what was found, or proved.
    pub verdict: String,
    /// Whether a limit stopped the search, so that more time may give more.
    pub is_stopped: bool,
}

impl Question {
    /// Answers the question for some cells, as if nothing lay around them. They must be on the unbounded plane.
    pub fn ask(&self, cells: &Pattern, settings: &Settings, limits: &Limits) -> Result<Proposals> {
        check_on_plane(cells)?;
        let cells = &cells.without_marks()?;
        if cells.is_empty() {
            return Err(Error::Invalid("there are no live cells; draw or select some first".into()));
        }
        match self {
            Self::Parent => parent(cells, settings, limits),
            Self::StillLife => still_life(cells, settings, limits),
            Self::Collisions(ship) => {
                collisions(cells, &ship.clone().with_rule(cells.rule().clone()), settings, limits)
            }
        }
    }
}

pub(super) fn check_on_plane(pattern: &Pattern) -> Result<()> {
    match pattern.grid() {
        Some(grid) => {
            Err(Error::Unsupported(format!("a search needs the unbounded plane; take away the edges {grid} first")))
        }
        None => Ok(()),
    }
}

impl Proposals {
    fn of(findings: &Findings, verdict: &str) -> Self {
        let proposals = findings.solutions().into_iter().map(|solution| {
            let size = format!("{} cells", solution.population);
            let caption = solution.name.map_or_else(|| size.clone(), |name| format!("{name}, {size}"));
            Proposal { cells: solution.pattern.clone(), caption }
        });
        Self { list: proposals.collect(), verdict: verdict.into(), is_stopped: findings.outcome() == Outcome::Stopped }
    }
}

fn parent(cells: &Pattern, settings: &Settings, limits: &Limits) -> Result<Proposals> {
    let findings = Search::parent(cells, 1)?.run(settings, limits)?;
    let verdict = match findings.outcome() {
        Outcome::Found => "This becomes the cells in one generation, if nothing else is near.",
        Outcome::None if findings.is_proved() => "There is no parent of any size: this is a Garden of Eden.",
        Outcome::None => "There is no parent close around the cells, though there may be a larger one.",
        Outcome::Stopped => "No parent was found in the time.",
    };
    Ok(Proposals::of(&findings, verdict))
}

fn still_life(cells: &Pattern, settings: &Settings, limits: &Limits) -> Result<Proposals> {
    let bounds = cells.occupied_box().filter(|bounds| bounds.width().max(bounds.height()) <= LONGEST_SIDE.into());
    let bounds = bounds.ok_or_else(|| Error::TooLarge(format!("select at most {LONGEST_SIDE} cells on a side")))?;
    let complete = |margin: i64| {
        let unknown = random::fill_rect(&bounds.grown(margin), 1.0, 0, &settings.allowance(limits))?;
        let drawing = PartialPattern::new(cells)?.with_unknown(&Pattern::from(unknown).difference(cells)?)?;
        Search::completion(&drawing).wanting(Wanted::Smallest).run(settings, limits)
    };
    // A box that is full has no cell to choose.
    let narrowest = i64::from(bounds.width() * bounds.height() == cells.population());
    for margin in narrowest..=WIDEST_MARGIN {
        let findings = complete(margin)?;
        let verdict = match (findings.outcome(), findings.count()) {
            (Outcome::None, _) => continue,
            (Outcome::Found, _) => {
                "This is the smallest still life that has these cells and lies so close around them."
            }
            (Outcome::Stopped, 0) => "No still life was found in the time.",
            (Outcome::Stopped, _) => "This still life has these cells. There may be a smaller one.",
        };
        return Ok(Proposals::of(&findings, verdict));
    }
    let verdict = format!("No still life has these cells and lies within {WIDEST_MARGIN} cells of their box.");
    Ok(Proposals { list: Vec::new(), verdict, is_stopped: false })
}

fn collisions(cells: &Pattern, ship: &Pattern, settings: &Settings, limits: &Limits) -> Result<Proposals> {
    let found = Collider::new(cells, ship).run(settings, limits)?;
    let proposal = |collision: &Collision| Proposal { cells: collision.pattern.clone(), caption: products(collision) };
    let list: Vec<Proposal> = found.collisions.iter().take(MOST_PROPOSALS).map(proposal).collect();
    let shown = match found.ways == list.len() as u64 {
        true => "Each is named by what it leaves".into(),
        false => format!("These {} leave the fewest objects, of the {} that were run", list.len(), found.tried),
    };
    Ok(Proposals {
        list,
        verdict: format!("There are {} ways to collide. {shown}.", found.ways),
        is_stopped: found.stop.is_some(),
    })
}

/// Returns what a collision leaves, as in `2 × block, 1 × glider`.
fn products(collision: &Collision) -> String {
    let counted =
        collision.objects.iter().map(|object| format!("{} × {}", object.count, object.name.unwrap_or(&object.apgcode)));
    match collision.lifespan {
        None => "did not settle".into(),
        Some(_) if collision.objects.is_empty() => "nothing".into(),
        Some(_) => counted.collect::<Vec<_>>().join(", "),
    }
}
