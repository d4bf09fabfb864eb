//! The tree of all still lifes with a given number of cells, which are grown from one cell, the *root*.
//!
//! A dead cell is *crowded* if some of its live neighbours alone would cause a birth. The islands of a strict or a pseudo
//! still life are all linked by crowded cells:
//!
//! ~~~text
//! oo.oo      Each star has four neighbours, of which three would cause a birth.
//! oo*oo
//! ~~~
//!
//! Cells that are not decided count as dead. While that leaves some neighbourhood unstable, the tree decides a cell that
//! could mend it. Once all are stable, it decides whether the pattern goes on: by a cell beside a live one, or by a
//! dead one that becomes crowded. So every cell that is turned on is linked to the root.
//!
//! The 3x3 squares that a live cell can have are ranked, up to the rule's symmetries, and there is a tree for each. Its
//! root has that square, and no cell has one of a lower rank. That fixes the place and the orientation of most still
//! lifes at the start, whereas growing each from its top-left cell would find it eight times.

use super::implications::{Implication, PLACES, Value, WEIGHTS, digit, tabulate};
use super::propagator::{Network, Propagator};
use crate::geometry::{Area, CellList, Orientation, Point, minus, plus};
use crate::rule::TruthTable;
use crate::search::problem::value::{OFF, Variable};
use crate::search::tree::walk::{Candidate, Choice, Node, Tree, TreeMaker};
use std::sync::Arc;

/// The place of a square's centre, and its bit in the index of a truth table.
const CENTRE: usize = 4;
/// The place that says whether the centre is crowded.
const CROWDED: usize = 9;
/// The furthest that a cell can be from one that it is linked to.
const LINK: i64 = 2;

/// Returns whether the centre of a square, given as an index in the table, is crowded.
pub(in crate::search) fn is_crowded(table: &TruthTable, square: usize) -> bool {
    let mut subsets = std::iter::successors(Some(square), |&subset| Some(subset.checked_sub(1)? & square));
    square >> CENTRE & 1 == 0 && subsets.any(|subset| table.get(subset))
}

/// What it takes to make a neighbourhood stable.
#[derive(Clone, Copy, Default)]
struct Repair {
    /// The fewest unknown cells that have to be on.
    cells: u8,
    /// A place that is on in such a repair.
    place: u8,
    /// The cells of the square that are unknown.
    unknown_cells: u8,
}

/// What all threads share.
struct Space {
    cells: u32,
    /// The cells that can be alive or crowded. Each has one constraint and two variables, in reading order.
    area: Area,
    /// The repair of each partial assignment.
    repairs: Vec<Repair>,
    /// The root's square, as an index in a truth table.
    root_square: usize,
    /// For each square, the symmetries of the rule that turn it into the root's.
    turns_to_root: Vec<Vec<Orientation>>,
}

/// Returns the offset from a square's centre of one of its places.
fn offset_of(place: usize) -> Point {
    [place as i64 % 3 - 1, place as i64 / 3 - 1]
}

/// Returns the offsets of the live cells of a square.
fn live_offsets(square: usize) -> impl Iterator<Item = Point> {
    (0..CROWDED).filter(move |place| square >> (8 - place) & 1 != 0).map(offset_of)
}

/// Returns a square under each rotation and reflection that the rule has.
fn images(square: usize, symmetries: &[Orientation]) -> impl Iterator<Item = (Orientation, usize)> {
    let bit = |[x, y]: Point| 1 << (CENTRE as i64 - 3 * y - x);
    symmetries.iter().map(move |&turn| (turn, live_offsets(square).map(|cell| bit(turn.apply(cell))).sum::<usize>()))
}

fn symmetries_of(table: &TruthTable) -> Vec<Orientation> {
    Orientation::all().filter(|&turn| table.turned(turn) == *table).collect()
}

/// Returns the squares in which a live cell survives, in one orientation each and in the order of their ranks.
///
/// A still life is found once for each cell and turn that give it the root's square, so the squares that are rare and
/// have no symmetry come first.
pub(in crate::search) fn root_squares(table: &TruthTable) -> Vec<usize> {
    let symmetries = symmetries_of(table);
    let is_least = |square: usize| images(square, &symmetries).all(|(_, image)| square <= image);
    let mut squares: Vec<usize> =
        (0..512).filter(|&it| it >> CENTRE & 1 != 0 && table.get(it) && is_least(it)).collect();
    squares.sort_by_key(|&square| {
        (images(square, &symmetries).filter(|&(_, image)| image == square).count(), square.count_zeros())
    });
    squares
}

impl Space {
    fn position(&self, variable: Variable) -> Point {
        let (number, width) = (i64::from((variable - 2) / 2), self.area.size()[0]);
        plus(self.area.start, [number % width, number / width])
    }

    fn number(&self, cell: Point) -> Variable {
        let [x, y] = minus(cell, self.area.start);
        (y * self.area.size()[0] + x) as Variable
    }

    /// Returns the variables of the constraint around a cell. The root is (0, 0).
    fn places(&self, centre: Point) -> [Variable; PLACES] {
        std::array::from_fn(|place| match plus(centre, offset_of(place)) {
            _ if place == CROWDED => 3 + 2 * self.number(centre),
            [x @ -1..=1, y @ -1..=1] => (self.root_square >> (CENTRE as i64 - 3 * y - x) & 1) as Variable,
            cell if !self.area.grown(-1).contains(cell) => OFF,
            cell => 2 + 2 * self.number(cell),
        })
    }
}

/// Returns a function that makes, for each thread, the tree of the still lifes of so many `cells` whose lowest-ranked
/// square is `root_square`. It has each of them in one orientation, and has pseudo still lifes too.
pub(in crate::search) fn trees(table: &TruthTable, cells: u32, root_square: usize) -> TreeMaker {
    let symmetries = symmetries_of(table);
    let mut is_stable: Vec<bool> = (0..512).map(|square| table.get(square) == (square >> CENTRE & 1 != 0)).collect();
    for lower in root_squares(table).into_iter().take_while(|&square| square != root_square) {
        images(lower, &symmetries).for_each(|(_, image)| is_stable[image] = false);
    }
    let is_allowed = |square: usize, crowded| is_stable[square] && crowded == is_crowded(table, square);
    let turns_to_root = |square| images(square, &symmetries).filter(|it| it.1 == root_square).map(|it| it.0).collect();
    let repairs = tabulate(
        |square, crowded| Repair { cells: if is_allowed(square, crowded) { 0 } else { u8::MAX }, ..Repair::default() },
        |place, [if_off, if_on]| {
            let is_cell = u8::from(place != CROWDED);
            let best = match if_on.cells.saturating_add(is_cell) {
                cells if cells > if_off.cells => if_off,
                _ if place == CROWDED => if_on,
                cells => Repair { cells, place: place as u8, ..if_on },
            };
            Repair { unknown_cells: best.unknown_cells + is_cell, ..best }
        },
    );
    // Whether a cell is crowded matters only once it has been decided.
    let without_crowding =
        |implication: Implication| Implication(implication.0 & !(1 << CROWDED | 1 << (PLACES + CROWDED)));
    let implications = Implication::table(is_allowed).into_iter().map(without_crowding).collect();
    let space = Arc::new(Space {
        cells,
        area: Area::within(LINK * i64::from(cells) + 1),
        repairs,
        root_square,
        turns_to_root: (0..512).map(turns_to_root).collect(),
    });
    let constraints = space.area.points().map(|centre| (0, space.places(centre)));
    let network = Arc::new(Network::new(2 + 2 * space.area.cells() as usize, implications, constraints));
    Box::new(move || Box::new(StillLifeTree::new(space.clone(), network.clone())))
}

/// What the tree keeps for each node on the path.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The lengths of the trail and of the lists before the node was entered.
    trail_start: usize,
    live_start: usize,
    unstable_start: usize,
    /// The variable that the node's choices are for.
    variable: Variable,
    /// How many of the live cells have nothing around them left to decide.
    closed_cells: usize,
}

struct StillLifeTree {
    space: Arc<Space>,
    propagator: Propagator,
    levels: Vec<Level>,
    /// The constraints whose centres are alive.
    live: Vec<u32>,
    /// For each level, the constraints that need more live cells, oldest first.
    unstable: Vec<u32>,
    /// For each variable, the last count of `bounds_taken` in which some constraint counted on it.
    claimed_at: Vec<u64>,
    bounds_taken: u64,
    root: Node,
}

impl StillLifeTree {
    fn new(space: Arc<Space>, network: Arc<Network>) -> Self {
        let propagator = Propagator::new(network);
        let mut tree = Self {
            live: live_offsets(space.root_square).map(|cell| space.number(cell)).collect(),
            unstable: Area::within(2).points().map(|cell| space.number(cell)).collect(),
            claimed_at: vec![0; propagator.variables() as usize],
            levels: Vec::new(),
            bounds_taken: 0,
            root: Node::Dead,
            space,
            propagator,
        };
        tree.levels.push(Level { unstable_start: tree.unstable.len(), ..Level::default() });
        tree.root = tree.examine(0);
        tree
    }

    #[inline(always)]
    fn repair(&self, constraint: u32) -> Repair {
        self.space.repairs[self.propagator.assignment(constraint)]
    }

    /// Propagates the last level's decision, and chooses its variable. The unstable constraints of the level before it
    /// start at `earlier_unstable`.
    #[inline(always)]
    fn examine(&mut self, earlier_unstable: usize) -> Node {
        let depth = self.levels.len() - 1;
        if !self.propagator.propagate() {
            return Node::Dead;
        }
        let Level { trail_start, unstable_start, .. } = self.levels[depth];
        let turned_on =
            || self.propagator.trail[trail_start..].iter().filter(|&&it| self.propagator.value(it) == Value::On);
        self.live.extend(turned_on().filter(|&variable| variable % 2 == 0).map(|variable| variable / 2 - 1));
        let Some(spare_cells) = self.space.cells.checked_sub(self.live.len() as u32) else {
            return Node::Dead;
        };
        let mut needed_at_most = 0;
        for number in earlier_unstable..unstable_start {
            let (constraint, cells) = (self.unstable[number], self.repair(self.unstable[number]).cells);
            if cells > 0 {
                self.unstable.push(constraint);
                needed_at_most += u32::from(cells);
            }
        }
        for occurrence in turned_on().flat_map(|&variable| self.propagator.network.occurrences.of(variable)) {
            let cells = self.repair(occurrence.constraint).cells;
            if cells > 0 && !self.unstable[unstable_start..].contains(&occurrence.constraint) {
                self.unstable.push(occurrence.constraint);
                needed_at_most += u32::from(cells);
            }
        }
        if needed_at_most > spare_cells && self.needs_more_than(spare_cells, unstable_start) {
            return Node::Dead;
        }
        let tightest = self.unstable[unstable_start..].iter().min_by_key(|&&it| self.repair(it).unknown_cells);
        let variable = match tightest {
            Some(&it) => Some(self.propagator.network.places[it as usize][usize::from(self.repair(it).place)]),
            None if spare_cells == 0 => return if self.has_least_root() { Node::Solved } else { Node::Dead },
            None => self.next_link(depth),
        };
        variable.map_or(Node::Dead, |variable| {
            self.levels[depth].variable = variable;
            Node::Open
        })
    }

    /// Returns whether the unstable constraints certainly need more than `spare_cells`. Each counts only the cells that
    /// it cannot share with those before it.
    #[inline(always)]
    fn needs_more_than(&mut self, spare_cells: u32, unstable_start: usize) -> bool {
        self.bounds_taken += 1;
        let mut needed = 0;
        for &constraint in &self.unstable[unstable_start..] {
            let square = &self.propagator.network.places[constraint as usize][..CROWDED];
            let shared = square.iter().filter(|&&it| self.claimed_at[it as usize] == self.bounds_taken).count() as u32;
            let own = u32::from(self.repair(constraint).cells).saturating_sub(shared);
            if own > 0 {
                needed += own;
                if needed > spare_cells {
                    return true;
                }
                for &variable in square {
                    self.claimed_at[variable as usize] =
                        self.bounds_taken * u64::from(self.propagator.value(variable) == Value::Unknown);
                }
            }
        }
        false
    }

    /// Returns a variable by which a stable pattern could go on, if there is one.
    fn next_link(&mut self, depth: usize) -> Option<Variable> {
        let (network, width) = (&self.propagator.network, self.space.area.size()[0] as u32);
        let first_unknown = |constraint: u32| {
            let mut square = network.places[constraint as usize][..CROWDED].iter().copied();
            square.find(|&variable| self.propagator.value(variable) == Value::Unknown)
        };
        let through_dead_cell = |constraint: u32| {
            let assignment = self.propagator.assignment(constraint);
            let if_crowded = match digit(assignment, CROWDED) {
                crowded if crowded == Value::Off as usize => return None,
                crowded => assignment + (Value::On as usize - crowded) * WEIGHTS[CROWDED] as usize,
            };
            match self.space.repairs[if_crowded].cells {
                0 => first_unknown(constraint),
                u8::MAX => None,
                _ => Some(network.places[constraint as usize][CROWDED]),
            }
        };
        let closed_cells = &mut self.levels[depth].closed_cells;
        while let Some(&centre) = self.live.get(*closed_cells) {
            let mut around = (0..9).map(|place| centre + place / 3 * width + place % 3 - width - 1);
            let link = first_unknown(centre).or_else(|| around.find_map(through_dead_cell));
            if link.is_some() {
                return link;
            }
            *closed_cells += 1;
        }
        None
    }

    fn cells(&self) -> Vec<Point> {
        self.live.iter().map(|&number| self.space.position(2 + 2 * number)).collect()
    }

    /// Returns whether the live cells come first among all their images that have the root's square at (0, 0).
    fn has_least_root(&self) -> bool {
        let cells = self.cells();
        let image = |root: Point, turn: Orientation| {
            let mut image: Vec<Point> = cells.iter().map(|&cell| turn.apply(minus(cell, root))).collect();
            image.sort_unstable();
            image
        };
        let square_of = |constraint: u32| {
            let square = &self.propagator.network.places[constraint as usize][..CROWDED];
            square.iter().fold(0, |index, &it| index << 1 | usize::from(self.propagator.value(it) == Value::On))
        };
        let own = image([0, 0], Orientation::SAME);
        self.live.iter().zip(&cells).all(|(&constraint, &root)| {
            self.space.turns_to_root[square_of(constraint)].iter().all(|&turn| own <= image(root, turn))
        })
    }
}

impl Tree for StillLifeTree {
    #[inline(always)]
    fn list_choices(&mut self, choices: &mut Vec<Choice>) {
        // A root that is solved has one choice, which leads to its solution.
        choices.extend(match self.root {
            Node::Dead => 0..0,
            Node::Solved => 0..1,
            Node::Open => 0..2,
        });
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice) -> Node {
        let parent = self.levels[self.levels.len() - 1];
        let (trail_start, live_start) = (self.propagator.trail.len(), self.live.len());
        self.levels.push(Level { trail_start, live_start, unstable_start: self.unstable.len(), ..parent });
        if self.root == Node::Solved {
            return Node::Solved;
        }
        self.propagator.assign(parent.variable, (choice == 1).into());
        self.examine(parent.unstable_start)
    }

    #[inline(always)]
    fn leave(&mut self) {
        let level = self.levels.pop().expect("a node was entered");
        self.propagator.undo_to(level.trail_start);
        self.live.truncate(level.live_start);
        self.unstable.truncate(level.unstable_start);
    }

    fn candidate(&self) -> Candidate {
        CellList::from(self.cells()).into()
    }
}
