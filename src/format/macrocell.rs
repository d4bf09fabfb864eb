//! Reads and writes macrocell, Golly's quadtree format: one distinct square on each line, children first and the root
//! last. Squares are numbered from 1 in file order, and 0 is the empty square.

use super::document::{CHECKPOINT_MARK, Document};
use super::reading::builder::DocumentBuilder;
use super::reading::pieces::PieceReader;
use super::reading::rule_file::embedded_text;
use super::reading::text::{Text, after_prefix, starts_with_letter};
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::error::Result;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::limits::MAX_LEVEL;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Root, Squares};
use crate::pattern::tree::{Builder, Tree};
use crate::platform::stack::deeper;
use std::hash::Hash;
use std::io::Write;

/// The prefix of the comments that embed the rule's file. These comments come before the `#R` line.
const RULE_MARK: &str = "#C life-rule ";

/// The square that one line of the file defines.
#[derive(Clone, Copy)]
struct Line {
    /// The square's cells. Up to level 3 this is a bitmap with a byte for each row; at level 4, an index into
    /// `Reader::squares_16x16`; above that, a node id. 0 is always the empty square.
    content: u64,
    /// The square is 2^level bits wide. A cell with more than two states is several bits wide.
    level: Level,
    /// Whether a later line has this square as a child.
    is_used: bool,
}

/// A streaming reader of macrocell files, which builds the tree line by line.
pub(super) struct Reader {
    builder: Builder,
    lines: Vec<Line>,
    /// The 8x8 quarters of each 16x16 square.
    squares_16x16: Vec<[u64; 4]>,
    is_past_first_line: bool,
    /// The text of the embedded rule file, collected from the [`RULE_MARK`] comments.
    rule_file: String,
    /// Whether the file is a Golly timeline, which has a root for each frame, so that unused nodes are no error.
    has_frames: bool,
}

impl PieceReader for Reader {
    fn read(&mut self, text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        for line in text.lines() {
            if !self.is_past_first_line {
                self.is_past_first_line = true;
            } else if !line.starts_with('#') {
                self.read_square(text, line, builder)?;
            } else if let Some(line) = line.strip_prefix(RULE_MARK).or((line == RULE_MARK.trim_end()).then_some("")) {
                self.rule_file.extend([line, "\n"]);
                builder.allowance.check_memory(2 * self.rule_file.len() as u64)?;
            } else if let Some(rule) = after_prefix(line, "#r").filter(|rest| rest.starts_with(char::is_whitespace)) {
                let scale = self.builder.scale();
                builder.set_rule_from(text, rule, Some(Text::piece(&self.rule_file, 0)))?;
                if !self.lines.is_empty() && scale != Scale::BIT {
                    return Err(text.error(line, "the rule must come before the nodes"));
                }
            } else if let Some(generation) = after_prefix(line, "#g").filter(|rest| !starts_with_letter(rest)) {
                builder.set_generation(text, generation.trim_start())?;
            } else if after_prefix(line, "#frame").is_some() {
                self.has_frames = true;
            } else {
                builder.remark(line)?;
            }
        }
        Ok(())
    }

    fn finish(mut self, text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        let Some(root) = self.lines.pop() else {
            return Ok(());
        };
        if let Some(unused) = self.lines.iter().position(|line| !line.is_used).filter(|_| !self.has_frames) {
            let message = format!("node {} is not part of the last node; the file is probably cut short", unused + 1);
            return Err(text.error(text.end(), message));
        }
        builder.tree = self.into_tree(root)?;
        Ok(())
    }
}

/// Parses an 8x8 leaf such as `.*$..*$***$`. Returns a bitmap with a byte for each row.
fn read_leaf(text: Text<'_>, line: &str) -> Result<u64> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => (cells, x) = (cells | u64::from(byte == b'*') << (8 * y + x), x + 1),
            b'.' | b'*' => {
                return Err(text.error(&line[at..], "this cell lies outside its 8x8 leaf; the file is damaged"));
            }
            _ => return Err(text.stray(&line[at..], "`.`, `*` or `$`")),
        }
    }
    Ok(cells)
}

impl Reader {
    pub fn new(builder: &DocumentBuilder<'_>) -> Self {
        Self {
            builder: Builder::within(&builder.allowance, Scale::BIT),
            lines: Vec::new(),
            squares_16x16: vec![[0; 4]],
            is_past_first_line: false,
            rule_file: String::new(),
            has_frames: false,
        }
    }

    /// Parses a line that defines a leaf or a node, and appends the square to `lines`.
    fn read_square(&mut self, text: Text<'_>, line: &str, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        let has_two_states = line.starts_with(['.', '*', '$']);
        if self.lines.is_empty() {
            let scale = builder.begin_cells()?;
            self.builder = Builder::within(&builder.allowance, if has_two_states { Scale::BIT } else { scale });
        }
        let (level, content) = match has_two_states {
            true if self.builder.scale() == Scale::BIT => (3, read_leaf(text, line)?),
            true => return Err(text.error(line, "a leaf of two states cannot follow leaves of more")),
            false => self.read_node(text, line, builder)?,
        };
        self.lines.push(Line { content, level, is_used: false });
        self.builder.check((size_of_val(&*self.lines) + size_of_val(&*self.squares_16x16)) as u64)
    }

    /// Parses a line `level nw ne sw se`. Returns the square's level and content, as [`Line`] holds them.
    fn read_node(&mut self, text: Text<'_>, line: &str, builder: &DocumentBuilder<'_>) -> Result<(Level, u64)> {
        let scale = self.builder.scale();
        let mut words = line.split_ascii_whitespace();
        let mut number = || {
            let word = words
                .next()
                .ok_or_else(|| text.error(line, "a node needs a level and four children; the file may be cut short"))?;
            word.parse::<u64>().map(|number| (word, number)).map_err(|_| text.stray(word, "a level or a node's number"))
        };
        let level = match number()? {
            (word, 1) if scale != Scale::of(builder.rule()) => {
                return Err(text.error(word, "a leaf of more states cannot follow leaves of two"));
            }
            (_, level) if (1..=MAX_LEVEL.into()).contains(&level) => level as Level,
            (word, _) => return Err(text.error(word, format!("a level must be from 1 to {MAX_LEVEL}"))),
        };
        let mut children = [0; 4];
        for child in &mut children {
            let (word, number) = number()?;

            *child = match self.lines.get_mut(usize::try_from(number).unwrap_or(usize::MAX).wrapping_sub(1)) {
                _ if level == 1 => {
                    let mut bits = 0;
                    scale.draw([0, 0], builder.cell(text, word, number)?, |y, row| bits |= row << (8 * y));
                    bits
                }
                _ if number == 0 => 0,
                None => {
                    return Err(
                        text.error(word, format!("node {number} is not defined above this line; the file is damaged"))
                    );
                }
                Some(line) if line.level + 1 != level + scale.0 => {
                    return Err(text.error(
                        word,
                        format!(
                            "node {number} has level {}, not {}; the file is damaged",
                            line.level - scale.0,
                            level - 1
                        ),
                    ));
                }
                Some(line) => {
                    line.is_used = true;
                    line.content
                }
            };
        }
        match words.next() {
            Some(extra) => Err(text.stray(extra, "the end of the line after four children")),
            None => Ok((level + scale.0, self.join(level + scale.0, children)?)),
        }
    }

    /// Builds a square of `level` from the contents of its four children. Returns its content, as [`Line`] holds it.
    fn join(&mut self, level: Level, children: [u64; 4]) -> Result<u64> {
        Ok(match level {
            ..=3 => (0..4).map(|corner| children[corner] << ((corner % 2 + corner / 2 * 8) << (level - 1))).sum(),
            4 => {
                self.squares_16x16.push(children);
                self.squares_16x16.len() as u64 - 1
            }
            LEAF_LEVEL => {
                let mut leaf = Leaf::EMPTY;
                for (column, row) in (0..16).map(|at| (at % 4, at / 4)) {
                    let cells =
                        self.squares_16x16[children[row / 2 * 2 + column / 2] as usize][row % 2 * 2 + column % 2];
                    (0..8)
                        .for_each(|y| *leaf.row_mut(8 * row + y) |= u32::from(cells.to_le_bytes()[y]) << (8 * column));
                }
                self.builder.leaf(&leaf)?.0.into()
            }
            _ => self.builder.node(children.map(|child| Id(child as u32)))?.0.into(),
        })
    }

    /// Returns the tree that has the given line as its root.
    fn into_tree(mut self, Line { mut content, level, .. }: Line) -> Result<Tree> {
        if level > LEAF_LEVEL {
            return self.builder.finish(Root { id: Id(content as u32), level });
        }
        // A root no larger than a leaf straddles four of them.
        for level in level + 1..=LEAF_LEVEL {
            content = self.join(level, [content, 0, 0, 0])?;
        }
        let (scale, leaf) = (self.builder.scale(), self.builder.cells(Id(content as u32)));
        let half = 1 << (level - scale.0 - 1);
        let cells = leaf.cells(scale).map(|([x, y], state)| ([x as i64 - half, y as i64 + 1 - half], state));
        Tree::from_states(scale, cells.collect(), &Allowance::unlimited())
    }
}

/// Writes a tree as macrocell lines, and remembers each square's number so that equal squares are written once.
struct Writer<'a> {
    tree: &'a Tree,
    output: &'a mut dyn Write,
    /// How many squares have been written, which is also the number of the latest.
    lines: u64,
    /// The numbers given to the tree's nodes (`[0]`) and leaves (`[1]`), by index. 0 means not yet written.
    numbers: [Vec<u64>; 2],
    /// The numbers of the smallest squares within leaves, keyed by their cells.
    by_cells: Map<u64, u64>,
    /// The numbers of the other squares within leaves, keyed by their children's numbers.
    by_children: Map<[u64; 4], u64>,
    /// Whether the smallest squares are 2x2 states, and not 8x8 bits. Golly needs that for any rule but a plain one.
    lists_states: bool,
    memory: u64,
}

pub(super) fn write(document: &Document, output: &mut dyn Write, memory: u64) -> Result<()> {
    let (pattern, tree) = (document.pattern(), document.pattern().tree());
    writeln!(output, "[M2] (life)")?;
    embedded_text(pattern.rule())
        .unwrap_or_default()
        .lines()
        .try_for_each(|line| writeln!(output, "{RULE_MARK}{line}"))?;
    document.checkpoint_notes().iter().try_for_each(|note| writeln!(output, "#C {CHECKPOINT_MARK}{note}"))?;
    writeln!(output, "#R {}\n#G {}", document.rule_string(), pattern.generation())?;
    document.write_remarks(output, ["#N", "#O", "#C"])?;
    document.write_afterword(output, "#C")?;
    if pattern.is_empty() {
        return Ok(());
    }
    let numbers = [tree.nodes.len(), tree.leaves.len()].map(|count| vec![0; count]);
    let (by_cells, by_children, lists_states) = (Map::default(), Map::default(), pattern.rule().state_rule().is_some());
    let mut writer = Writer { tree, output, lines: 0, numbers, by_cells, by_children, lists_states, memory };
    writer.square(tree.root.id, tree.root.level - tree.scale.0).map(drop)
}

impl Writer<'_> {
    /// Writes a square unless that was done before, and returns its number. Levels are in cells here.
    fn square(&mut self, id: Id, level: Level) -> Result<u64> {
        let known = self.numbers[usize::from(id.is_leaf())][id.index()];
        if id.is_empty() || known != 0 {
            return Ok(known);
        }
        let mut children = [0; 4];
        let quad = if id.is_leaf() { EMPTY_QUAD } else { self.tree.children(id) };
        for (corner, child) in children.iter_mut().enumerate() {
            *child = if id.is_leaf() {
                self.quarter(self.tree.cells(id), [0, 0], level, corner)
            } else {
                deeper(|| self.square(quad[corner], level - 1))
            }?;
        }
        let number = self.node(level, children)?;
        self.numbers[usize::from(id.is_leaf())][id.index()] = number;
        Ok(number)
    }

    /// Writes quadrant `corner` of the square within `leaf` that has this top-left cell and level. Returns its number.
    fn quarter(&mut self, leaf: &Leaf, [x, y]: [usize; 2], level: Level, corner: usize) -> Result<u64> {
        let level = level - 1;
        let [x, y] = [x + ((corner % 2) << level), y + ((corner / 2) << level)];
        if level == 3 && !self.lists_states {
            let rows: [u8; 8] = std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8);
            return self.write_once(
                |writer| &mut writer.by_cells,
                u64::from_le_bytes(rows),
                |writer| writer.write_8x8(rows),
            );
        } else if level == 1 {
            let states = [0, 1, 2, 3].map(|corner| leaf.state(self.tree.scale, x + corner % 2, y + corner / 2));
            let key = u32::from_le_bytes(states).into();
            return self.write_once(|writer| &mut writer.by_cells, key, |writer| writer.node(1, states.map(u64::from)));
        }
        let mut children = [0; 4];
        for (corner, child) in children.iter_mut().enumerate() {
            *child = self.quarter(leaf, [x, y], level, corner)?;
        }
        self.write_once(|writer| &mut writer.by_children, children, |writer| writer.node(level, children))
    }

    /// Returns the number of a small square, calling `write` unless the square is empty or is already in the `known`
    /// map.
    fn write_once<K: Default + Eq + Hash>(
        &mut self,
        known: fn(&mut Self) -> &mut Map<K, u64>,
        key: K,
        write: impl FnOnce(&mut Self) -> Result<u64>,
    ) -> Result<u64> {
        if key == K::default() {
            return Ok(0);
        } else if let Some(&number) = known(self).get(&key) {
            return Ok(number);
        }
        let number = write(self)?;
        // The two maps get half of the memory each.
        if known(self).peak_bytes() <= self.memory / 2 {
            known(self).insert(key, number);
        }
        Ok(number)
    }

    /// Writes the line for an 8x8 bitmap, and returns its number.
    fn write_8x8(&mut self, rows: [u8; 8]) -> Result<u64> {
        let mut line = Vec::with_capacity(80);
        for &row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
            line.extend(
                (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 != 0 { b'*' } else { b'.' }).chain([b'$']),
            );
        }
        line.push(b'\n');
        self.output.write_all(&line)?;
        self.lines += 1;
        Ok(self.lines)
    }

    /// Writes the line for a node, and returns its number.
    fn node(&mut self, level: Level, [nw, ne, sw, se]: [u64; 4]) -> Result<u64> {
        writeln!(self.output, "{level} {nw} {ne} {sw} {se}")?;
        self.lines += 1;
        Ok(self.lines)
    }
}
