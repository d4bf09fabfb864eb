//! A search for a needle, from its options to its result.

use super::forms::{Form, phases};
use super::joined;
use super::matcher::{Matcher, Probes, level_for};
use super::spots::{Spot, Spots};
use crate::allowance::Allowance;
use crate::analysis::census::short_cycle::short_cycle;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Area, CellList, Orientation, Point, Rect, minus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::measure::root_corner;
use crate::pattern::overlay::Overlay;
use crate::pattern::square::{Id, Intern, LATTICE_ORIGIN, Level};
use crate::pattern::tree::{Builder, Tree};
use crate::toolkit::listing::check_listable;
use crate::toolkit::placing::Pose;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::borrow::Cow;

/// Finds every copy of a needle that no other cell touches, not even at a corner. The search tries each of the rule's
/// symmetries, and every phase if the needle has a period of up to 2^14 under the rule of the pattern that is searched.
///
/// ```
/// use life::{analysis::Search, source::Builtin};
///
/// let [glider, gun] = ["glider", "gosper"].map(|name| Builtin::named(name).unwrap().document());
/// let search = Search::new(glider.pattern()).after(3_000_000_000u64).counting_only();
/// let found = search.run(gun.pattern(), &Default::default(), &Default::default())?;
/// assert_eq!(found.count, 100_000_000u32.into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    needle: Pattern,
    generations: BigUint,
    window: Option<Rect>,
    is_exact: bool,
    is_listed: bool,
    replacement: Option<Pattern>,
    is_rigid: bool,
}

/// What a [`Search`] found.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The generation that was searched.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// How many phases of the needle there are: its period, or 1.
    #[serde_as(as = "DisplayFromStr")]
    pub phases: u64,
    /// The number of copies. A set of cells counts once.
    #[serde_as(as = "DisplayFromStr")]
    pub count: BigUint,
    /// The copies in reading order, unless they were only to be counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Pose>>,
    /// The pattern that was searched, after any replacement.
    #[serde(skip)]
    pub pattern: Pattern,
}

impl Search {
    /// Creates a search that lists the copies of `needle`.
    pub fn new(needle: &Pattern) -> Self {
        Self {
            needle: needle.without_grid(),
            generations: BigUint::ZERO,
            window: None,
            is_exact: false,
            is_listed: true,
            replacement: None,
            is_rigid: false,
        }
    }

    /// Advances the pattern by `generations` before the search.
    #[must_use]
    pub fn after(self, generations: impl Into<BigUint>) -> Self {
        Self { generations: generations.into(), ..self }
    }

    /// Searches only this part of the advanced pattern, as if nothing lay outside.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Matches the needle only in the phase and orientation in which it was given.
    #[must_use]
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Counts the copies without listing them, so that there may be any number.
    #[must_use]
    pub fn counting_only(self) -> Self {
        Self { is_listed: false, ..self }
    }

    /// Swaps each copy for another pattern in the same [`Pose`], so with the same top-left corner.
    #[must_use]
    pub fn replacing_with(self, replacement: &Pattern) -> Self {
        Self { replacement: Some(replacement.without_grid()), ..self }
    }

    /// Keeps the replacement's position relative to the needle, instead of aligning their corners. The two are
    /// advanced, turned and moved as one.
    #[must_use]
    pub fn rigid(self) -> Self {
        Self { is_rigid: true, ..self }
    }

    /// Searches `pattern`. An early stop is an error, since an incomplete set of copies would be a wrong answer.
    pub fn run(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Found> {
        let allowance = settings.allowance(limits);
        let rule = pattern.rule().without_marks();
        let under_pattern_rule = |object: &Pattern, name: &str| {
            let object = object.live_cells(&allowance)?;
            if u32::from(object.tree().highest_state()) >= rule.states() {
                return Err(Error::Invalid(format!("the {name} has states that the rule of the pattern lacks")));
            }
            object.under(rule.clone(), &allowance)
        };
        let needle = under_pattern_rule(&self.needle, "needle")?;
        let replacement = self.replacement.as_ref().map(|it| under_pattern_rule(it, "replacement")).transpose()?;
        if needle.is_empty() {
            return Err(Error::Invalid("the needle has no cells".into()));
        }
        let origin = needle.origin();
        let (mut forms, period) =
            self.forms(&needle, &origin, pattern.generation() + &self.generations, settings, limits)?;
        // History and Super marks are simulated only if the caller gets an edited pattern back.
        let start = if replacement.is_some() { pattern.clone() } else { pattern.without_marks()? };
        let mut replaced =
            start.advanced_within(&self.generations, settings, limits)?.within(self.window.as_ref(), &allowance)?;
        let pattern = replaced.live_cells(&allowance)?;
        if let Some(grid) = pattern.grid() {
            forms.retain(|form| joined::has_room_for(grid, form));
        }
        let mut new_stamps = None;
        if let Some(replacement) = replacement {
            let origin = if self.is_rigid { origin } else { replacement.origin() };
            let phases = phases(&replacement, &origin, period, settings, limits)?;
            new_stamps = Some(forms.iter().map(|form| form.replacement(&phases, self.is_rigid)).collect::<Vec<_>>());
        }
        let allowance = allowance.less(pattern.tree().bytes());
        let copies = Copies::find(&pattern, &forms, new_stamps.as_deref().unwrap_or_default(), &allowance)?;
        let count = copies.count();
        let matches = self.is_listed.then(|| copies.poses(&count, &forms, &allowance)).transpose()?;
        if let Some(new_stamps) = new_stamps {
            let old_stamps: Vec<CellList> = forms.into_iter().map(|form| form.cells).collect();
            for (stamps, overlay) in [(old_stamps, Overlay::Difference), (new_stamps, Overlay::Union)] {
                let painted =
                    pattern.without_grid().evolved(copies.painted(&stamps, &pattern, &allowance)?, BigUint::ZERO);
                replaced = replaced.combined(&painted, overlay, &allowance)?;
            }
        }
        Ok(Found { generation: pattern.generation().clone(), phases: period, count, matches, pattern: replaced })
    }

    /// Returns the forms of the needle that can occur at `generation`, and the needle's number of phases.
    fn forms(
        &self,
        needle: &Pattern,
        origin: &[BigInt; 2],
        generation: BigUint,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<(Vec<Form>, u64)> {
        // Refuse a needle that is too large before running it to find its period.
        phases(needle, origin, 1, settings, limits)?;

        let cycle = if self.is_exact { None } else { short_cycle(needle, settings, limits)? };
        let period = cycle.filter(|cycle| cycle.starts_with(needle)).map_or(1, |cycle| cycle.period);
        let phases = phases(needle, origin, period, settings, limits)?;
        // Where the background flashes, the cells of every other phase would stand for their opposite.
        let is_alike =
            |phase: u64| !needle.rule().alternates() || (needle.generation() + phase).bit(0) == generation.bit(0);
        if period == 1 && !is_alike(0) {
            limits.warn("only one of the two has a live background, so the copies are the needle's opposite".into());
        }
        let phases = (0..).zip(phases.iter()).filter(|&(phase, _)| period == 1 || is_alike(phase));
        let orientations = if self.is_exact { vec![Orientation::SAME] } else { needle.rule().symmetries() };
        Ok((Form::all(phases, orientations, needle.rule(), &settings.allowance(limits))?, period))
    }
}

/// All copies that a search found.
enum Copies {
    /// The copies as a quadtree, on the plane or on a grid without joined edges.
    InTree(CopyTree),
    /// The copies as a list with absolute positions, on a grid with joined edges.
    Listed(Vec<Spot>),
}

/// A quadtree of copies, with its root.
struct CopyTree {
    spots: Spots,
    root: (Id, Level),
    /// The level at which stamps are painted. A stamp is the cells that are drawn or erased at a copy, and spans at
    /// most two squares of this level in each direction.
    stamp_level: Level,
}

impl Copies {
    fn find(pattern: &Pattern, forms: &[Form], stamps: &[CellList], allowance: &Allowance) -> Result<Self> {
        let probes = Probes::new(forms, pattern, allowance)?;
        let Some(grid) = pattern.grid().filter(|grid| grid.has_joined_edges()) else {
            return Ok(Self::InTree(CopyTree::find(pattern.tree(), &probes, stamps, allowance)?));
        };
        let unrolled = joined::unrolled(pattern, grid, probes.extent, allowance)?;
        let tree = CopyTree::find(unrolled.tree(), &probes, &[], allowance)?;
        check_listable(&tree.spots.count(tree.root.0), "copies on a grid with joined edges", allowance)?;
        let mut spots = Vec::new();
        tree.for_each(|corner, form| {
            let corner = corner.map(|at| i64::try_from(at).expect("the cells of the grid can be listed"));
            spots.push(Spot { corner, form });
        })?;
        Ok(Self::Listed(joined::distinct(spots, forms, grid)))
    }

    fn count(&self) -> BigUint {
        match self {
            Self::InTree(tree) => tree.spots.count(tree.root.0),
            Self::Listed(spots) => spots.len().into(),
        }
    }

    fn poses(&self, count: &BigUint, forms: &[Form], allowance: &Allowance) -> Result<Vec<Pose>> {
        check_listable(count, "copies", allowance)?;
        let mut poses = Vec::new();
        let mut add = |corner: [BigInt; 2], form: usize| {
            poses.push(Pose::new(corner, forms[form].orientation, forms[form].phase));
        };
        match self {
            Self::InTree(tree) => tree.for_each(add)?,
            Self::Listed(spots) => spots.iter().for_each(|spot| add(spot.corner.map(BigInt::from), spot.form)),
        }
        poses.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        Ok(poses)
    }

    fn painted(&self, stamps: &[CellList], pattern: &Pattern, allowance: &Allowance) -> Result<Tree> {
        match self {
            Self::InTree(tree) => tree.painted(stamps, allowance),
            Self::Listed(spots) => joined::painted(spots, stamps, pattern, allowance),
        }
    }
}

/// Returns the bounding box of all stamps and of their origin, (0, 0).
fn area_of(stamps: &[CellList]) -> Area {
    Area::around(stamps.iter().flat_map(|stamp| stamp.cells.iter().copied()).chain([[0, 0]]))
}

impl CopyTree {
    fn find(tree: &Tree, probes: &Probes, stamps: &[CellList], allowance: &Allowance) -> Result<Self> {
        let [width, height] = area_of(stamps).size();
        let stamp_level = level_for(probes.extent + width.max(height), tree.scale);
        let mut tree = Cow::Borrowed(tree);
        if tree.root.level < stamp_level {
            let mut builder = Builder::within(allowance, tree.scale);
            let root = tree.add_to(&mut builder).and_then(|root| builder.padded(root, stamp_level))?;
            tree = Cow::Owned(Tree::copied(&builder, root));
        }
        let mut matcher = Matcher::new(&tree, probes, allowance);
        let root = (matcher.all()?, tree.root.level + 1);
        Ok(Self { spots: matcher.spots, root, stamp_level })
    }

    /// Returns the coordinates of the root's top-left cell.
    fn corner(&self) -> [BigInt; 2] {
        let size = self.root.1 - 1 - self.spots.scale().0;
        [0, 1].map(|axis| root_corner(size, axis) - (BigInt::from(1) << size))
    }

    /// Calls `visit` with the top-left corner and the form index of each copy.
    fn for_each(&self, mut visit: impl FnMut([BigInt; 2], usize)) -> Result<()> {
        self.spots.for_each_list(self.root, &self.corner(), &mut |corner, spots| {
            spots.iter().for_each(|spot| visit([0, 1].map(|axis| &corner[axis] + spot.corner[axis]), spot.form));
            Ok(())
        })
    }

    fn painted(&self, stamps: &[CellList], allowance: &Allowance) -> Result<Tree> {
        let first: Point = area_of(stamps).start;
        let stamps: Vec<CellList> = stamps.iter().map(|stamp| stamp.seen_from(first)).collect();
        let allowance = allowance.less(self.spots.bytes());
        let painted = self.spots.painted(self.root, (&stamps, self.stamp_level), &allowance)?;
        let (corner, from_lattice) = (self.corner(), minus(first, LATTICE_ORIGIN));
        painted.shifted(&[0, 1].map(|axis| &corner[axis] + from_lattice[axis]), &allowance)
    }
}
