//! The edges of a bounded grid.
//!
//! Beyond a joined or mirrored edge lie *ghosts*: eight cells' depth of copies of the grid, kept in
//! ordinary tiles. So windows are gathered and stepped the same way everywhere.

use super::atlas::{self, Atlas, Number, Phase};
use crate::error::Stop;
use crate::geometry::{Area, Motion, Point};
use crate::kernel::bits::{Tile, low_bits, set_bits};
use crate::kernel::{Kernel, Span, Window};
use crate::rule::{Edges, Grid, Rule};

pub(super) struct Boundary {
    area: Area,
    /// The places of the tiles that never come near an edge.
    interior: Area,
    is_dead: bool,
    /// Each copy of the grid, with the cells that it turns into ghosts.
    images: Vec<(Motion, Area)>,
    /// Ghosts can be stepped only if the rule has the symmetry that turned them.
    pub longest_visit: u32,
}

impl Boundary {
    pub fn new(grid: &Grid, rule: &Rule) -> Self {
        let area = grid.area();
        let with_source =
            |image: Motion| (image, image.inverse().apply_to_area(area.grown(Tile::HALO)).intersection(area));
        let images: Vec<_> = grid.images(Tile::HALO).into_iter().map(with_source).collect();
        let turns =
            crate::geometry::Orientation::all().filter(|&turn| images.iter().any(|image| image.0.orientation == turn));
        let longest_visit =
            if turns.into_iter().all(|turn| rule.is_symmetric_under(turn)) { Tile::HALO as u32 } else { 1 };
        let interior = Area {
            start: area.start.map(|start| (start + Tile::HALO + Tile::SIDE - 1).div_euclid(Tile::SIDE)),
            end: area.end.map(|end| (end - 2 * Tile::HALO).div_euclid(Tile::SIDE)),
        };
        Self { area, interior, is_dead: grid.edges() == Edges::Dead, images, longest_visit }
    }

    #[inline]
    pub fn is_near(&self, place: Point) -> bool {
        !self.interior.contains(place)
    }

    /// The cells of `square` that are on the grid, in the kernel's layout.
    fn mask<const LANES: usize>(&self, square: Area) -> [[u64; LANES]; 8] {
        let part = square.intersection(self.area);
        let mut mask = [[0; LANES]; 8];
        if !part.is_empty() {
            let part = part.moved(square.start.map(|at| -at));
            let columns = low_bits(part.size()[0]) << part.start[0];
            (part.start[1] as usize..part.end[1] as usize).for_each(|y| mask[y % 8][y / 8] = columns);
        }
        mask
    }

    /// `inside` on the grid and `outside` off it.
    pub fn blend(&self, square: Area, inside: &Tile, outside: &Tile) -> Tile {
        let changes = inside
            .merged(outside, |inside, outside| inside ^ outside)
            .merged(&Tile(self.mask(square)), |changes, mask| changes & mask);
        outside.merged(&changes, |outside, changes| outside ^ changes)
    }

    /// Steps a window near an edge into the tile that covers `square`, leaving its ghosts alone.
    pub fn step(&self, kernel: &Kernel, window: Window<'_>, span: Span, square: Area, tile: &mut Tile) -> [u64; 6] {
        if square.intersection(self.area).is_empty() {
            return [0; 6];
        }
        let clip = self.is_dead.then(|| self.mask(square.grown(Tile::HALO)));
        let (old, mut stepped) = (*tile, Tile::EMPTY);
        kernel.step_window(window, span, clip.as_ref(), &mut stepped);
        *tile = self.blend(square, &stepped, &old);
        tile.difference(&old)
    }

    /// Copies a tile's cells to their ghosts, and reports each tile that this changes, and how.
    pub fn cast_ghosts(
        &self,
        atlas: &mut Atlas,
        number: Number,
        phase: Phase,
        mut changed: impl FnMut(Number, [u64; 6]),
    ) -> Result<(), Stop> {
        let square = atlas::area(atlas.sites[number as usize].place, phase);
        for &(image, sources) in &self.images {
            let sources = sources.intersection(square);
            if sources.is_empty() {
                continue;
            }
            for (place, ghosts) in atlas::places_over(image.apply_to_area(sources), phase) {
                let (target, corner) = (atlas.find(place), atlas::area(place, phase).start);
                let local =
                    Motion::translation(corner.map(|at| -at)).after(image).after(Motion::translation(square.start));
                let cells = &atlas.cells[phase];
                let tile =
                    copied(&cells[number as usize], local, ghosts.moved(corner.map(|at| -at)), cells[target as usize]);
                let difference = tile.difference(&cells[target as usize]);
                if difference != [0; 6] {
                    let target = if target == 0 { atlas.add(place)? } else { target };
                    atlas.cells[phase][target as usize] = tile;
                    changed(target, difference);
                }
            }
        }
        Ok(())
    }
}

/// `target` with its `part` replaced by what `motion` brings there from `source`.
fn copied(source: &Tile, motion: Motion, part: Area, mut target: Tile) -> Tile {
    let from = motion.inverse().apply_to_area(part);
    let columns = low_bits(part.size()[0]) << part.start[0];
    (part.start[1]..part.end[1]).for_each(|y| *target.row_mut(y as usize) &= !columns);
    let width = from.size()[0];
    for y in from.start[1]..from.end[1] {
        let bits = source.row(y as usize) >> from.start[0] & low_bits(width);
        if motion.orientation.swap {
            set_bits(bits)
                .map(|x| motion.apply([from.start[0] + x, y]))
                .for_each(|[x, y]| *target.row_mut(y as usize) |= 1 << x);
        } else {
            let bits = if motion.orientation.negate[0] { bits.reverse_bits() >> (64 - width) } else { bits };
            *target.row_mut(motion.apply([0, y])[1] as usize) |= bits << part.start[0];
        }
    }
    target
}
