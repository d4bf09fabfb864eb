//! Generating the WGSL source of the compute shader for one rule and one grid, from the CPU kernel's own logic.
//!
//! A row of the grid is a whole number of 32-bit words. On a torus the spare bits of its last word repeat the row's
//! start.
//!
//! Each thread holds a column of rows in registers and runs up to eight generations, after which the eight rows at each
//! end are invalid. With subgroups, a thread holds one word of each row and gets the cells beside it by shuffles, so
//! the two outer lanes of a subgroup only supply cells to the others. Without subgroups, a thread holds 16 more cells
//! on each side itself.

use crate::kernel::circuit::RuleCircuit;
use crate::kernel::logic::{Logic, RowSum, Total, common_first};
use crate::rule::{Rule, TruthTable};
use std::cell::RefCell;
use std::fmt::Write;

/// The most generations of one dispatch, and so the extra rows that a thread holds above and below those it writes.
pub(super) const HALO: u32 = 8;
/// The threads in a workgroup.
pub(super) const WORKGROUP: u32 = 128;

/// The logic by which the shader computes one truth table.
pub(super) enum Program {
    Life,
    Circuit(RuleCircuit),
}

impl Program {
    /// Returns the rule's one program or, if the rule alternates, one for even and one for odd generations.
    pub fn all(rule: &Rule) -> Vec<Self> {
        let of = |table: &TruthTable| {
            if *table == TruthTable::LIFE { Self::Life } else { Self::Circuit(RuleCircuit::new(table)) }
        };
        rule.tables()[..1 + usize::from(rule.alternates())].iter().map(of).collect()
    }

    /// Returns whether the program needs about as few registers as a totalistic rule does.
    fn is_light(&self) -> bool {
        const MOST_GATES: usize = 48;
        !matches!(self, Self::Circuit(circuit) if circuit.square.gates.len() > MOST_GATES)
    }
}

/// The shape of the grid, and how it is divided among the GPU's threads.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    pub wraps: bool,
    /// The smallest subgroup size, if subgroups are used.
    pub subgroup: Option<u32>,
    /// How many rows a thread holds, including its halo.
    pub rows: u32,
}

impl Layout {
    pub fn new([width, height]: [u32; 2], wraps: bool, subgroup: Option<u32>, programs: &[Program]) -> Self {
        // A thread holds as many rows as still leave all its values in registers.
        let is_light = subgroup.is_some() && programs.iter().all(Program::is_light);
        Self { width, height, wraps, subgroup, rows: if is_light { 80 } else { 32 } }
    }

    /// Returns the number of 32-bit words in a row.
    pub fn words(self) -> u32 {
        self.width.div_ceil(32)
    }

    /// Returns how many workgroups it takes to cover the grid, across and down.
    pub fn workgroups(self) -> [u32; 2] {
        let words_each = self.subgroup.map_or(WORKGROUP, |size| WORKGROUP / size * (size - 2));
        [self.words().div_ceil(words_each), self.height.div_ceil(self.rows - 2 * HALO)]
    }
}

/// WGSL source under construction: a list of statements, each of which defines one numbered value.
#[derive(Default)]
struct Code {
    text: String,
    values: u32,
}

/// A 32-bit value `v<number>` in the shader. A logic operation on wires appends a statement to the [`Code`].
#[derive(Clone, Copy)]
struct Wire<'a>(&'a RefCell<Code>, u32);

impl<'a> Wire<'a> {
    fn new(code: &'a RefCell<Code>, expression: &str) -> Self {
        let Code { text, values } = &mut *code.borrow_mut();
        *values += 1;
        let _ = writeln!(text, "let v{values} = {expression};");
        Self(code, *values)
    }
}

impl std::fmt::Display for Wire<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "v{}", self.1)
    }
}

#[rustfmt::skip]
impl Logic for Wire<'_> {
    fn and(self, other: Self) -> Self { Self::new(self.0, &format!("{self} & {other}")) }
    fn or(self, other: Self) -> Self { Self::new(self.0, &format!("{self} | {other}")) }
    fn xor(self, other: Self) -> Self { Self::new(self.0, &format!("{self} ^ {other}")) }
    fn and_not(self, other: Self) -> Self { Self::new(self.0, &format!("{self} & ~{other}")) }
}

/// A word of cells with its neighbours to the west and east, and their sum.
#[derive(Clone, Copy)]
struct Row<'a> {
    cells: [Wire<'a>; 3],
    sum: RowSum<Wire<'a>>,
}

/// Emits the statements that compute the next generation of the middle word of `rows`, and returns that value.
fn next_word<'a>(program: &Program, y: usize, rows: [Row<'a>; 3]) -> Wire<'a> {
    let [above, middle, below] = rows;
    match program {
        Program::Life => middle.cells[1].life(Total::of(common_first(y, above.sum, middle.sum, below.sum))),
        Program::Circuit(circuit) => {
            circuit.square.run(circuit.inputs(y, rows.map(|row| row.cells)).as_flattened(), &mut Vec::new())
        }
    }
}

/// Returns the WGSL statements that advance all the registers `r<row>_<word>` by one generation.
fn generation(program: &Program, layout: Layout) -> String {
    let (code, words) = (RefCell::default(), if layout.subgroup.is_some() { 1 } else { 2 });
    let read = |y: u32| -> Vec<Row<'_>> {
        let own: Vec<Wire<'_>> = (0..words).map(|word| Wire::new(&code, &format!("r{y}_{word}"))).collect();
        let row = |word: usize| {
            let centre = own[word];
            let [before, after] = match layout.subgroup {
                Some(_) => ["Up", "Down"].map(|way| format!("subgroupShuffle{way}({centre}, 1u)")),
                None => [own[0], own[words - 1]].map(|wire| wire.to_string()),
            };
            let west = Wire::new(&code, &format!("({centre} << 1u) | ({before} >> 31u)"));
            let east = Wire::new(&code, &format!("({centre} >> 1u) | ({after} << 31u)"));
            Row { cells: [west, centre, east], sum: RowSum::of(west, centre, east) }
        };
        (0..words).map(row).collect()
    };
    let (mut above, mut middle) = (read(0), read(1));
    for y in 1..layout.rows - 1 {
        let below = read(y + 1);
        for word in 0..words {
            let next = next_word(program, y as usize, [above[word], middle[word], below[word]]);
            let clip = if layout.wraps {
                String::new()
            } else {
                format!(" & select(0u, columns_{word}, u32(top + {y}) < HEIGHT)")
            };
            let _ = writeln!(code.borrow_mut().text, "r{y}_{word} = {next}{clip};");
        }
        (above, middle) = (middle, below);
    }
    code.take().text
}

/// Returns the WGSL source of the whole shader.
pub(super) fn source(programs: &[Program], layout: Layout) -> String {
    let Layout { width, height, wraps, rows, subgroup } = layout;
    let each =
        |rows: std::ops::Range<u32>, line: &dyn Fn(u32) -> String| rows.map(|y| line(y) + "\n").collect::<String>();
    let (builtins, place, load, store) = match subgroup {
        Some(_) => (
            "@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) lanes: u32,
             @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32",
            "if subgroups * lanes != WORKGROUP { atomicStore(&faults, 1u); }
             let first = (column * subgroups + subgroup) * (lanes - 2u);
             if first >= WORDS { return; }
             let word = i32(first + lane) - 1;
             let is_kept = lane > 0u && lane + 1u < lanes && u32(word) < WORDS;
             let own = tap(word);
             let columns_0 = own.columns;",
            each(0..rows, &|y| format!("var r{y}_0 = fetch(own, top + {y});")),
            each(HALO..rows - HALO, &|y| format!("keep(word, top + {y}, r{y}_0);")),
        ),
        None => (
            "@builtin(local_invocation_index) lane: u32",
            "let word = i32(column * WORKGROUP + lane);
             let is_kept = u32(word) < WORDS;
             if !is_kept { return; }
             let west = tap(word - 1); let own = tap(word); let east = tap(word + 1);
             let columns_0 = join(west.columns, own.columns); let columns_1 = join(own.columns, east.columns);",
            each(0..rows, &|y| {
                format!(
                    "let c{y} = fetch(own, top + {y}); var r{y}_0 = join(fetch(west, top + {y}), c{y}); var r{y}_1 = join(c{y}, fetch(east, top + {y}));"
                )
            }),
            each(HALO..rows - HALO, &|y| format!("keep(word, top + {y}, join(r{y}_0, r{y}_1));")),
        ),
    };
    let step = match programs {
        [even, odd] => format!(
            "if ((done + span.from_odd) & 1u) == 0u {{\n{}}} else {{\n{}}}",
            generation(even, layout),
            generation(odd, layout)
        ),
        _ => generation(&programs[0], layout),
    };
    let [across, down] = layout.workgroups();
    format!(
        "const WIDTH = {width}u; const HEIGHT = {height}u; const WRAPS = {wraps}; const HALO = {HALO}u; const WORKGROUP = {WORKGROUP}u;
         {}
         @compute @workgroup_size(WORKGROUP)
         fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, {builtins}) {{
             let index = group.y * groups.x + group.x;
             if index / {across}u >= {down}u {{ return; }}
             let column = index % {across}u;
             let top = i32(index / {across}u * ({rows}u - 2u * HALO)) - i32(HALO);
             {place}
             {load}
             for (var done = 0u; done < span.generations; done++) {{ {step} }}
             if is_kept {{ {store} }}
         }}",
        include_str!("grid.wgsl")
    )
}
