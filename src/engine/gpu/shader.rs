//! The compute shader for one rule and one grid, written out from the kernel's own logic.
//!
//! A row of the grid is whole 32-bit words, and on a torus its spare bits repeat its start. Each
//! thread holds a column of rows in registers and runs up to eight generations, which spoils eight
//! rows at each end. With subgroups it holds one word of each row and gets the cells beside it by
//! shuffles, so the two outer lanes only serve the others. Without, it holds 16 more cells on
//! each side itself.

use crate::geometry::Point;
use crate::kernel::circuit::{CLEAR, SET, SLOTS};
use crate::kernel::logic::{Logic, Program, RowSum, Total};
use std::cell::RefCell;
use std::fmt::Write;

pub(super) const HALO: u32 = 8;
pub(super) const WORKGROUP: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    pub wraps: bool,
    /// The least subgroup size, if subgroups are used.
    pub subgroup: Option<u32>,
    /// The rows that a thread holds.
    pub rows: u32,
}

impl Layout {
    pub fn new([width, height]: [u32; 2], wraps: bool, subgroup: Option<u32>, programs: &[Program; 2]) -> Self {
        // As many as leave a thread's values in registers.
        let is_light = subgroup.is_some() && !programs.iter().any(|program| matches!(program, Program::Circuit(_)));
        Self { width, height, wraps, subgroup, rows: if is_light { 80 } else { 32 } }
    }

    pub fn words(self) -> u32 {
        self.width.div_ceil(32)
    }

    /// The workgroups across the grid and down it.
    pub fn workgroups(self) -> [u32; 2] {
        let words_each = self.subgroup.map_or(WORKGROUP, |size| WORKGROUP / size * (size - 2));
        [self.words().div_ceil(words_each), self.height.div_ceil(self.rows - 2 * HALO)]
    }
}

/// Statements, each of which names one value.
#[derive(Default)]
struct Code {
    text: String,
    values: u32,
}

/// A word in the shader. Constants fold away.
#[derive(Clone, Copy)]
enum Wire<'a> {
    Constant(bool),
    Value(&'a RefCell<Code>, u32),
}

impl<'a> Wire<'a> {
    fn new(code: &'a RefCell<Code>, expression: &str) -> Self {
        let Code { text, values } = &mut *code.borrow_mut();
        *values += 1;
        let _ = writeln!(text, "let v{values} = {expression};");
        Self::Value(code, *values)
    }

    fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Value(code, _) => Self::new(code, &format!("~{self}")),
        }
    }

    /// `outcomes` says what a clear and a set constant make of the other operand.
    fn gate(self, operator: char, other: Self, outcomes: [fn(Self) -> Self; 2]) -> Self {
        match (self, other) {
            (Self::Constant(constant), wire) | (wire, Self::Constant(constant)) => {
                outcomes[usize::from(constant)](wire)
            }
            (Self::Value(code, _), _) => Self::new(code, &format!("{self} {operator} {other}")),
        }
    }
}

impl std::fmt::Display for Wire<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Constant(value) => f.write_str(if *value { "0xffffffffu" } else { "0u" }),
            Self::Value(_, number) => write!(f, "v{number}"),
        }
    }
}

impl Logic for Wire<'_> {
    fn and(self, other: Self) -> Self {
        self.gate('&', other, [|_| Self::Constant(false), |wire| wire])
    }

    fn or(self, other: Self) -> Self {
        self.gate('|', other, [|wire| wire, |_| Self::Constant(true)])
    }

    fn xor(self, other: Self) -> Self {
        self.gate('^', other, [|wire| wire, Self::not])
    }

    fn and_not(self, other: Self) -> Self {
        self.and(other.not())
    }
}

/// A word of cells with its neighbours to the west and east, and their sum.
#[derive(Clone, Copy)]
struct Row<'a> {
    cells: [Wire<'a>; 3],
    sum: RowSum<Wire<'a>>,
}

fn next_word<'a>(program: &Program, y: usize, [above, middle, below]: [Row<'a>; 3]) -> Wire<'a> {
    let total = || Total::of(y, above.sum, middle.sum, below.sum);
    match program {
        Program::Life => middle.cells[1].life(total()),
        Program::Totalistic(outcomes) => {
            total().choose(middle.cells[1], &outcomes.map(|pair| pair.map(|word| Wire::Constant(word != 0))))
        }
        Program::Circuit(circuit) => {
            let mut slots = [Wire::Constant(false); SLOTS];
            (slots[usize::from(CLEAR)], slots[usize::from(SET)]) = (Wire::Constant(false), Wire::Constant(true));
            for layer in circuit.layers() {
                let [dx, dy]: Point = crate::rule::neighbour_offset(layer.input);
                let input = [above, middle, below][(dy + 1) as usize].cells[(dx + 1) as usize];
                for gate in &layer.gates {
                    slots[usize::from(gate.output)] =
                        input.select(slots[usize::from(gate.set)], slots[usize::from(gate.clear)]);
                }
            }
            slots[usize::from(circuit.result())]
        }
    }
}

/// One generation of all the registers `r<row>_<word>`.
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

pub(super) fn source(programs: &[Program; 2], alternates: bool, layout: Layout) -> String {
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
    let step = match alternates {
        true => format!(
            "if ((done + span.from_odd) & 1u) == 0u {{\n{}}} else {{\n{}}}",
            generation(&programs[0], layout),
            generation(&programs[1], layout)
        ),
        false => generation(&programs[0], layout),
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
