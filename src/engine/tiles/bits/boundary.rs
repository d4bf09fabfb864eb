//! The edges of a bounded grid.
//!
//! Beyond a joined or mirrored edge lie *ghosts*: eight cells' depth of copies of the grid, kept in
//! ordinary tiles. So windows are gathered and stepped the same way everywhere.
//!
//! ~~~text
//!  ghosts |        the grid        | ghosts
//!   x y z | a b c    ...     x y z | a b c      a torus
//!   c b a | a b c    ...     x y z | z y x      a mirror
//! ~~~
//!
//! Stepping writes only the cells of the grid. Those that change are then copied to their ghosts.
//! Dead edges have no ghosts: the kernel clears all beyond them after every generation.

use super::atlas::{Atlas, MISSING, TileId};
use super::layout::Phase;
use super::queue::Change;
use super::zones::Zones;
use crate::error::Stop;
use crate::geometry::{Area, Motion, Orientation, Point};
use crate::kernel::bits::{Tile, TileDifference, low_bits, set_bits};
use crate::kernel::{Kernel, Scale, Span, Window};
use crate::rule::{Edges, Grid, Rule};

/// One copy of the grid beyond an edge or a corner.
struct Image {
    /// From a cell of the grid to its copy.
    motion: Motion,
    /// The cells of the grid whose copies lie near enough to be ghosts.
    sources: Area,
}

/// The edges of a bounded grid, and the ghost copies beyond them.
pub(super) struct Boundary {
    /// The area of the grid, in bits.
    grid: Area,
    /// The positions whose windows, in both phases, lie wholly on the grid.
    interior: Area,
    /// Whether the cells beyond the edges are always dead.
    is_dead: bool,
    images: Vec<Image>,
    scale: Scale,
    /// Whether ghosts stay equal to their sources when stepped like other cells. If not, a visit runs one generation.
    pub can_step_ghosts: bool,
}

impl Boundary {
    pub fn new(grid: &Grid, rule: &Rule) -> Self {
        let scale = Scale::of(rule);
        let depth = Tile::HALO >> scale.0;
        let image = |motion: Motion| {
            let sources = motion.inverse().apply_to_area(grid.area().grown(depth)).intersection(grid.area());
            Image { motion, sources }
        };
        let images: Vec<Image> = grid.images(depth).into_iter().map(image).collect();

        // Within a visit, ghosts are stepped like any cells. A turned copy then keeps up with its
        // source only if the rule is the same when turned. Else they are copied in every generation.
        let orientations: crate::collections::Set<_> = images.iter().map(|image| image.motion.orientation).collect();
        let can_step_ghosts = orientations.into_iter().all(|orientation| rule.is_symmetric_under(orientation));

        // An infinite axis is cut short, so that its ends in bits do not overflow.
        let everywhere = Area::EMPTY.grown(1 << (61 - scale.0));
        let area = grid.area().intersection(everywhere).magnified(scale.0);
        // A position's two windows reach from 8 bits before its aligned tile to 16 bits after it.
        let interior = Area {
            start: area.start.map(|start| (start + Tile::HALO + Tile::SIDE - 1).div_euclid(Tile::SIDE)),
            end: area.end.map(|end| (end - 2 * Tile::HALO).div_euclid(Tile::SIDE)),
        };
        Self { grid: area, interior, is_dead: grid.edges() == Edges::Dead, images, scale, can_step_ghosts }
    }

    /// Whether a position is near an edge, or beyond it.
    #[inline]
    pub fn is_near(&self, position: Point) -> bool {
        !self.interior.contains(position)
    }

    /// Returns a mask of the cells of `square` that are on the grid, laid out as a tile of 6 bands or a block of 8.
    fn mask<const BANDS: usize>(&self, square: Area) -> [[u64; BANDS]; 8] {
        let on_grid = square.intersection(self.grid).seen_from(square.start);
        let mut mask = [[0; BANDS]; 8];
        if !on_grid.is_empty() {
            let columns = column_bits(on_grid);
            for y in on_grid.rows() {
                mask[y as usize % 8][y as usize / 8] = columns;
            }
        }
        mask
    }

    /// Returns a tile for `square` that takes the cells on the grid from `on_grid`, and all others from `without_grid`.
    pub fn blend(&self, square: Area, on_grid: &Tile, without_grid: &Tile) -> Tile {
        let mask = Tile(self.mask(square));
        let inside = on_grid.merged(&mask, |cells, mask| cells & mask);
        let outside = without_grid.merged(&mask, |cells, mask| cells & !mask);
        inside.merged(&outside, |inside, outside| inside | outside)
    }

    /// Steps a window near an edge into `tile`, which covers `square`, leaving its ghosts alone. Returns what changed.
    pub fn step(
        &self,
        kernel: &Kernel,
        window: Window<'_>,
        span: Span,
        square: Area,
        tile: &mut Tile,
    ) -> TileDifference {
        if square.intersection(self.grid).is_empty() {
            return TileDifference::NONE;
        }
        let clip = self.is_dead.then(|| self.mask(square.grown(Tile::HALO)));
        let mut stepped = Tile::EMPTY;
        kernel.step_window(window, span, clip.as_ref(), &mut stepped);
        let old = *tile;
        *tile = self.blend(square, &stepped, &old);
        tile.changes_from(&old)
    }

    /// Copies a tile's cells to their ghosts, and adds each tile that this changes to `changes`.
    pub fn update_ghosts(
        &self,
        atlas: &mut Atlas,
        source: TileId,
        phase: Phase,
        changes: &mut Vec<Change>,
    ) -> Result<(), Stop> {
        let in_cells = |bits: Area| bits.reduced(self.scale.0);
        let source_area = in_cells(phase.area(atlas.position(source)));
        for image in &self.images {
            let cells = image.sources.intersection(source_area);
            if cells.is_empty() {
                continue;
            }
            for (position, ghosts) in phase.positions_over(image.motion.apply_to_area(cells).magnified(self.scale.0)) {
                let target = atlas.find(position);
                let target_corner = in_cells(phase.area(position)).start;
                // The same motion, between the two tiles' own coordinates.
                let from_source = Motion::translation(source_area.start);
                let to_target = Motion::translation(target_corner).inverse();
                let motion = to_target.after(image.motion).after(from_source);

                let old = atlas.tile(target, phase);
                let part = in_cells(ghosts).seen_from(target_corner);
                let new = with_copy(*old, part, atlas.tile(source, phase), motion, self.scale);
                let changed = new.changes_from(old);
                if changed != TileDifference::NONE {
                    let id = if target == MISSING { atlas.add(position)? } else { target };
                    *atlas.tile_mut(id, phase) = new;
                    changes.push(Change { id, zones: Zones::of(changed, phase) });
                }
            }
        }
        Ok(())
    }
}

/// A bit for each column of an area within a tile or a block.
fn column_bits(area: Area) -> u64 {
    let [width, _] = area.size();
    low_bits(width) << area.start[0]
}

/// Returns `target` with the cells in `part` replaced by the cells of `source` that `motion` maps there.
fn with_copy(mut target: Tile, part: Area, source: &Tile, motion: Motion, scale: Scale) -> Tile {
    let from_cells = motion.inverse().apply_to_area(part);
    let [from, to] = [from_cells, part].map(|cells| cells.magnified(scale.0));
    for y in to.rows() {
        *target.row_mut(y as usize) &= !column_bits(to);
    }
    let Orientation { swap, negate: [is_reversed, is_upside_down], .. } = motion.orientation;
    if swap || (is_reversed && scale != Scale::BIT) {
        // One cell at a time, since a row becomes a column, or the bits within a cell must keep their order.
        let row = |y: usize| source.row(y) & column_bits(from);
        for y in from_cells.rows() {
            for x in set_bits(scale.occupied(row, y as usize)).map(|bit| bit >> scale.0) {
                let cell = motion.apply([x, y]).map(|at| at as usize);
                scale.draw(cell, scale.state(row, x as usize, y as usize), |y, bits| *target.row_mut(y) |= bits);
            }
        }
        return target;
    }
    let [width, height] = from.size();
    for y in 0..height {
        let bits = source.row((from.start[1] + y) as usize) >> from.start[0] & low_bits(width);
        let bits = if is_reversed { bits.reverse_bits() >> (64 - width) } else { bits };
        // The rows within a cell keep their order.
        let to_y = if is_upside_down { (height - 1 - y) ^ (scale.side() as i64 - 1) } else { y };
        *target.row_mut((to.start[1] + to_y) as usize) |= bits << to.start[0];
    }
    target
}
