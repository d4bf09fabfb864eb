//! The list of a search's stages, with the refusals of a speed, a symmetry or a width that leaves none.

use super::check::{MOST_STILL_CELLS, check};
use super::words::{Extent, describe};
use crate::error::{Error, Result};
use crate::geometry::{Area, Motion, Orientation, Point};
use crate::rule::may_advance;
use crate::search::backtrack::still_lifes::root_squares;
use crate::search::problem::periodic::{BoxSpace, CellRule, Cycle, check_size};
use crate::search::request::plan::{Goal, Method, Search, Wanted};
use crate::search::request::symmetry::SearchSymmetry;
use crate::search::rows::space::{LeftSide, MOST_COLUMNS, RowSpace};

/// The side of the last box of a search that widens by itself. No search gets through one of half of it.
const WIDEST_BOX: i64 = 48;

/// What one stage searches.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::search) enum Space {
    Rows(RowSpace),
    Box(BoxSpace),
    /// The still lifes of so many cells that are grown from one 3x3 square.
    StillLifes {
        cells: u32,
        root_square: usize,
    },
    /// The ancestors within a margin.
    Ancestors(CellRule, i64),
    /// The ancestors of the target's rectangle alone. They are no solutions, but if there are none, there is no solution.
    AnyAncestors(CellRule),
    /// The completions whose later generations lie within an area.
    Completions(Cycle, Area),
    /// All of a search for catalysts or for rules.
    Trials,
}

pub(in crate::search) struct Stage {
    pub space: Space,
    /// The turn that takes the stage's solutions to those of the search.
    pub turn: Orientation,
    /// The words for all that has been searched once this stage is done, unless the next one is of the same extent.
    pub completes: Option<String>,
}

/// Checks a search and returns its stages, with the words for all of them.
pub(in crate::search) fn stages(search: &Search) -> Result<(Vec<Stage>, String)> {
    check(search)?;
    let mut list = StageList { search, stages: Vec::new(), words: String::new() };
    match &search.goal {
        Goal::Parent { generations, is_odd, target } => {
            let mut rule = list.cell_rule(Orientation::SAME);
            rule.tables.rotate_left(usize::from(*is_odd));
            let margin = i64::from(search.margin());
            check_size(rule, target.area().grown(margin + i64::from(*generations)), *generations as usize)?;
            list.add(Space::AnyAncestors(rule), Orientation::SAME);
            list.add(Space::Ancestors(rule, margin), Orientation::SAME);
            list.complete(Extent::AsGiven);
        }
        Goal::Completion { drawing, .. } => list.add_completions(drawing.area())?,
        Goal::Catalysts(_) | Goal::Rules(_) => {
            list.add(Space::Trials, Orientation::SAME);
            list.complete(Extent::AsGiven);
        }
        _ if search.is_by_cells() => list.add_still_lifes(),
        _ if search.is_by_width() => list.add_widths()?,
        _ => list.add_boxes()?,
    }
    Ok((list.stages, if search.widens() { describe(search, Extent::Any) } else { list.words }))
}

/// Returns whether the rule is proved to let nothing move as fast as the cycle does.
fn is_too_fast(cycle: &Cycle) -> bool {
    let Cycle { rule, period, displacement } = *cycle;
    // The slopes of the fronts that limit Life and the rules near it.
    [[0, 1], [1, 0], [1, 1], [1, 2], [2, 1]].into_iter().any(|weights: Point| {
        let normal = [0, 1].map(|axis| weights[axis] * if displacement[axis] < 0 { -1 } else { 1 });
        let distance = (normal[0] * displacement[0] + normal[1] * displacement[1]) as u64;
        let keeps_up =
            |tables: &[_]| may_advance(tables, normal, (distance * tables.len() as u64).div_ceil(period as u64) as i64);
        // Dying cells can prevent births, which the tables alone do not show over two generations.
        distance > 0 && (!rule.tables.chunks(1).any(keeps_up) || rule.states == 2 && !keeps_up(&rule.tables))
    })
}

fn left_side(symmetry: SearchSymmetry) -> LeftSide {
    match symmetry.has_odd_side(0) {
        _ if symmetry.has_gutter => LeftSide::Gutter,
        Some(true) => LeftSide::Odd,
        Some(false) => LeftSide::Even,
        None => LeftSide::Empty,
    }
}

struct StageList<'a> {
    search: &'a Search,
    stages: Vec<Stage>,
    /// The words for all stages so far.
    words: String,
}

impl StageList<'_> {
    /// Adds a stage, unless the search has had the same one under another turn, which is then a symmetry of the rule.
    fn add(&mut self, space: Space, turn: Orientation) {
        if !self.stages.iter().rev().take_while(|stage| stage.completes.is_none()).any(|stage| stage.space == space) {
            self.stages.push(Stage { space, turn, completes: None });
        }
    }

    /// Notes that the stages so far cover an extent.
    fn complete(&mut self, extent: Extent) {
        self.words = describe(self.search, extent);
        if let Some(last) = self.stages.last_mut() {
            last.completes = Some(self.words.clone());
        }
    }

    fn cell_rule(&self, turn: Orientation) -> CellRule {
        CellRule {
            tables: self.search.rule.tables().map(|table| table.turned(turn)),
            states: self.search.rule.states(),
        }
    }

    fn cycle(&self, turn: Orientation) -> Cycle {
        let displacement =
            self.search.speed().map_or([0, 0], |speed| [speed.across, speed.along].map(|it| -i64::from(it)));
        Cycle { rule: self.cell_rule(turn), period: self.search.period().unwrap_or(1) as usize, displacement }
    }

    fn too_fast(&self) -> Error {
        let speed = self.search.speed().expect("only a ship can be too fast");
        Error::Invalid(format!("{speed} is beyond the speed limit of {}", self.search.rule))
    }

    fn add_completions(&mut self, drawn: Area) -> Result<()> {
        let upward = self.cycle(Orientation::SAME);
        let is_still = upward.period == 1 && upward.displacement == [0, 0];
        let area = drawn.grown(if is_still { 0 } else { self.search.margin().into() });
        for turn in Orientation::all() {
            let cycle = Cycle { displacement: turn.apply(upward.displacement), ..upward };
            if !is_too_fast(&cycle) {
                cycle.check_size(area)?;
                self.add(Space::Completions(cycle, area), Orientation::SAME);
            }
        }
        self.complete(Extent::AsGiven);
        if self.stages.is_empty() { Err(self.too_fast()) } else { Ok(()) }
    }

    fn add_still_lifes(&mut self) {
        let (exactly, squares) = (self.search.cells, root_squares(&self.search.rule.tables()[0]));
        self.complete(Extent::MostCells(0));
        for cells in exactly.unwrap_or(1)..=exactly.or(self.search.max_population).unwrap_or(MOST_STILL_CELLS) {
            for &root_square in squares.iter().filter(|square| square.count_ones() <= cells) {
                self.add(Space::StillLifes { cells, root_square }, Orientation::SAME);
            }
            self.complete(exactly.map_or(Extent::MostCells(cells), |_| Extent::AsGiven));
        }
    }

    /// Returns the ways in which a pattern with a symmetry can lie, each with the cycle that it then has in its stage.
    fn layouts(&self, symmetry: SearchSymmetry) -> Result<Vec<(Orientation, Cycle)>> {
        let (search, group) = (self.search, symmetry.orientations());
        let displacement = self.cycle(Orientation::SAME).displacement;
        let turns = match displacement {
            [0, 0] => {
                let has_axis = search.glide || symmetry.has_odd_side(0) != symmetry.has_odd_side(1);
                let has_diagonal = search.glide || group == [Orientation::SAME, Orientation::SWAP_XY];
                vec![
                    Some(Orientation::SAME),
                    has_axis.then_some(Orientation::SWAP_XY),
                    has_diagonal.then_some(Orientation::FLIP_X),
                ]
            }
            [0, _] => vec![Some(Orientation::SAME), Some(Orientation::FLIP_Y)],
            _ => Orientation::all().map(|turn| (!turn.swap).then_some(turn)).collect(),
        };
        let mut layouts: Vec<_> = turns.into_iter().flatten().map(|turn| (turn, self.cycle(turn))).collect();
        layouts.retain(|(_, cycle)| !is_too_fast(cycle));
        if layouts.is_empty() {
            return Err(self.too_fast());
        } else if let Some(speed) =
            search.speed().filter(|_| group.iter().any(|turn| turn.apply(displacement) != displacement))
        {
            let advice = "an orthogonal one can be odd, even or gutter, and a diagonal one D2_x";
            return Err(Error::Invalid(format!("a {speed} ship cannot have {symmetry} symmetry; {advice}")));
        }
        layouts.retain(|(_, cycle)| group.iter().all(|&turn| cycle.rule.is_symmetric_under(turn)));
        match layouts.is_empty() {
            true => Err(Error::Invalid(format!("the rule {} lacks {symmetry} symmetry", search.rule))),
            false => Ok(layouts),
        }
    }

    fn add_rows(
        &mut self,
        (turn, cycle): (Orientation, Cycle),
        left_side: LeftSide,
        columns: u32,
        height: Option<usize>,
    ) {
        let Cycle { rule: CellRule { tables, .. }, period, displacement } = cycle;
        let (shift, columns) = (-displacement[1] as usize, columns as usize);
        for starts_odd in [false, tables[0] != tables[1]].into_iter().filter(|_| columns > 0) {
            self.add(Space::Rows(RowSpace { tables, starts_odd, period, shift, columns, left_side, height }), turn);
        }
    }

    fn add_widths(&mut self) -> Result<()> {
        let (search, most_columns) = (self.search, MOST_COLUMNS as u32);
        let symmetry = search.symmetry.unwrap_or_default();
        let (layouts, side) = (self.layouts(symmetry)?, left_side(symmetry));
        let mut families = vec![(side, layouts)];
        let mut all_columns = 1..=most_columns;
        if let Some(width) = search.width {
            all_columns = side.columns_within(width)..=side.columns_within(width);
            if *all_columns.end() > most_columns {
                let (widest, with_mirror) =
                    (side.full_width(most_columns), if side == LeftSide::Empty { ", or a symmetry" } else { "" });
                let advice = format!("give a size{with_mirror}");
                return Err(Error::TooLarge(format!(
                    "a search by width holds {symmetry} ships up to {widest} wide; {advice}"
                )));
            }
        } else if search.symmetry.is_none() {
            let mirrored = SearchSymmetry::of_ships().into_iter().skip(1);
            families.extend(mirrored.filter_map(|symmetry| Some((left_side(symmetry), self.layouts(symmetry).ok()?))));
        }
        for columns in all_columns {
            for (side, layouts) in &families {
                layouts.iter().for_each(|&layout| self.add_rows(layout, *side, columns, None));
            }
            self.complete(match families.len() {
                1 => Extent::Width(search.width.unwrap_or(side.full_width(columns))),
                _ => Extent::Columns(columns),
            });
        }
        Ok(())
    }

    fn add_boxes(&mut self) -> Result<()> {
        let search = self.search;
        let symmetry = search.symmetry.unwrap_or_default();
        let layouts = self.layouts(symmetry)?;
        let size = search.size.map_or([WIDEST_BOX; 2], |size| size.map(i64::from));
        layouts[0].1.check_size(Area::sized([0, 0], search.size.map_or([1, 1], |_| size)))?;
        // A small solution is found far sooner in a small box. The box just below a given one would add a quarter to the
        // time of a search that finds none.
        let last_side = size[0].max(size[1]).min(WIDEST_BOX) - i64::from(search.size.is_some());
        let sides = (2..last_side).filter(|_| matches!(search.wanted, Wanted::First | Wanted::Smallest));
        for size in sides.map(|side| size.map(|given| given.min(side))).chain([size]) {
            for &(turn, cycle) in &layouts {
                self.add_box(turn, cycle, symmetry, if turn.swap { [size[1], size[0]] } else { size });
            }
            self.complete(Extent::Size(size));
        }
        if search.glide && self.stages.is_empty() {
            let need = "a rule with that mirror, an orthogonal or diagonal motion, and a whole number of cells and generations in half a period";
            return Err(Error::Invalid(format!("a glide needs {need}")));
        }
        Ok(())
    }

    fn add_box(&mut self, turn: Orientation, cycle: Cycle, symmetry: SearchSymmetry, size: [i64; 2]) {
        let (search, size, side) = (self.search, symmetry.box_within(size), left_side(symmetry));
        let columns = side.columns_within(size[0] as u32);
        // Rows end a ship at the first gap, and on a background that flashes a solution may be several ships.
        let suits_rows = matches!(cycle.displacement, [0, up] if (1..cycle.period as i64).contains(&-up))
            && cycle.rule.states == 2
            && !search.rule.alternates()
            && columns as usize <= MOST_COLUMNS
            && search.max_population.is_none();
        let space =
            BoxSpace { cycle, size, symmetries: symmetry.orientations(), has_gutter: symmetry.has_gutter, glide: None };
        if search.glide {
            glides(&space)
                .for_each(|glide| self.add(Space::Box(BoxSpace { glide: Some(glide), ..space.clone() }), turn));
        } else if suits_rows && search.method == Method::Best {
            self.add_rows((turn, cycle), side, columns, Some(size[1] as usize));
        } else if !size.contains(&0) {
            self.add(Space::Box(space), turn);
        }
    }
}

/// Returns each reflection that can take a pattern in the box through half of its period.
fn glides(space: &BoxSpace) -> impl Iterator<Item = Motion> + use<> {
    let (Cycle { rule, period, displacement }, [width, height]) = (space.cycle, space.size);
    // All phases together are symmetric about an upright mirror, so that can be taken to be in the middle.
    let upright =
        [width - 1, width - 2].map(|x| Motion { orientation: Orientation::FLIP_X, offset: [x, displacement[1] / 2] });
    let diagonal = (1 - height..width)
        .map(move |x| Motion { orientation: Orientation::SWAP_XY, offset: [x, displacement[1] - x] });
    // Half a period has to be a repeat too, so on a background that flashes it has to be even.
    let halves = period % if rule.tables[0] == rule.tables[1] { 2 } else { 4 } == 0;
    upright.into_iter().chain(diagonal).filter(move |glide| {
        halves && glide.after(*glide) == Motion::translation(displacement) && rule.is_symmetric_under(glide.orientation)
    })
}
