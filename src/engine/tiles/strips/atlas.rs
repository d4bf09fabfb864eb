//! The arena of strips, with a hash map from positions to ids, links between neighbours, and the queue of a visit.
//!
//! ~~~text
//! id           0          1          2     ...
//! strips      empty     24x128 cells
//! positions  (unused)   column and row
//! around     (unused)   the ids of the 3x3 strips around it
//! awake       none      the groups that the next visit steps
//! ~~~
//!
//! Id 0 stands for every missing position. Its cells are empty, so a window is gathered the same way whether or not
//! its neighbours exist.

use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::{Point, plus};
use crate::kernel::bits::set_bits;
use crate::kernel::strip::{Extent, Groups, Strip};
use crate::kernel::{Around, Batch, Job, Kernel, StripId};
use crate::memory::Claim;
use crate::platform::pages::Pages;

pub(super) const MISSING: StripId = 0;

/// The strips that are searched together for those that are awake: a bit of one word for each.
const IDS_PER_FLAG: usize = 64;
/// The initial number of strips: enough for a soup's whole life, so that most small runs never resize.
const FIRST_CAPACITY: usize = 64;
/// The memory of a strip apart from its cells: its entry in the map at the lowest load, and in lists that double.
const BOOKKEEPING_BYTES: usize = 224;
/// The memory of a strip while it is stepped.
const STRIP_BYTES: usize = size_of::<Strip>() + BOOKKEEPING_BYTES + size_of::<Batch>() / Batch::JOBS;
/// The memory reserved per strip for exporting the pattern as a tree: its leaves, and the working memory to build them.
const EXPORT_BYTES: usize = 840;

pub(super) struct Atlas {
    pub strips: Pages<Strip>,
    /// Room to step all the strips at once. The pages of the batches that are never used take no memory.
    pub batches: Pages<Batch>,
    pub positions: Vec<Point>,
    /// The neighbours of each strip. A free id has `MISSING` in its centre.
    pub around: Vec<Around>,
    /// The groups of each strip that are awake. The list is padded to a multiple of [`IDS_PER_FLAG`].
    awake: Vec<Groups>,
    /// A flag for each [`IDS_PER_FLAG`] ids. Where it is false, none of them has a group awake.
    may_be_awake: Vec<bool>,
    ids: Map<Point, StripId>,
    /// The ids of removed strips. Their cells are empty.
    free: Vec<StripId>,
    /// The memory claimed, which covers the greatest number of ids so far.
    pub claim: Claim,
}

impl Atlas {
    pub fn new(claim: Claim) -> Result<Self, Stop> {
        Ok(Self {
            strips: Pages::new(FIRST_CAPACITY).ok_or(Stop::Memory)?,
            batches: Pages::new(FIRST_CAPACITY.div_ceil(Batch::JOBS)).ok_or(Stop::Memory)?,
            positions: vec![Point::default()],
            around: vec![Around::default()],
            awake: vec![0; IDS_PER_FLAG],
            may_be_awake: vec![false],
            ids: Map::default(),
            free: Vec::new(),
            claim,
        })
    }

    /// The most strips that there is memory for.
    pub fn limit(&self) -> u64 {
        self.claim.most() / (STRIP_BYTES + EXPORT_BYTES) as u64
    }

    pub fn bytes(&self) -> u64 {
        (self.end() * STRIP_BYTES) as u64
    }

    pub fn clear(&mut self) {
        self.strips[1..self.positions.len()].fill(Strip::EMPTY);
        self.positions.truncate(1);
        self.around.truncate(1);
        self.awake.truncate(IDS_PER_FLAG);
        self.awake.fill(0);
        self.may_be_awake.truncate(1);
        self.ids.clear();
        self.free.clear();
    }

    /// How many strips are in use.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// One more than the highest id, whether that is in use or free.
    pub fn end(&self) -> usize {
        self.positions.len()
    }

    /// Returns each strip with its position. Those of free ids are among them, and are empty.
    pub fn all(&self) -> impl Iterator<Item = (Point, &Strip)> {
        self.positions.iter().copied().zip(self.strips.iter()).skip(1)
    }

    /// Returns the strip at a position, which is empty if it is missing.
    pub fn strip_at(&self, position: Point) -> &Strip {
        &self.strips[self.find(position) as usize]
    }

    fn find(&self, position: Point) -> StripId {
        self.ids.get(&position).copied().unwrap_or(MISSING)
    }

    pub fn find_or_add(&mut self, position: Point) -> Result<StripId, Stop> {
        match self.find(position) {
            MISSING => self.add(position),
            id => Ok(id),
        }
    }

    /// Adds an empty strip at a missing position.
    #[inline(never)]
    fn add(&mut self, position: Point) -> Result<StripId, Stop> {
        let id = match self.free.pop() {
            Some(id) => id,
            None => self.append()?,
        };
        self.ids.insert(position, id);
        self.positions[id as usize] = position;
        self.around[id as usize] =
            [-1, 0, 1].map(|down| [-1, 0, 1].map(|across| self.find(plus(position, [across, down]))));
        self.set_back_links(id, id);
        Ok(id)
    }

    /// Grows the arena by one strip, and returns its id.
    fn append(&mut self) -> Result<StripId, Stop> {
        let id = StripId::try_from(self.end()).map_err(|_| Stop::Memory)?;
        self.claim.raise_to((self.end() + 1) * (STRIP_BYTES + EXPORT_BYTES))?;
        if self.strips.len() == self.end() {
            self.batches.resize((2 * self.end()).div_ceil(Batch::JOBS)).ok_or(Stop::Memory)?;
            self.strips.resize(2 * self.end()).ok_or(Stop::Memory)?;
        }
        self.positions.push(Point::default());
        self.around.push(Around::default());
        self.awake.resize(self.end().next_multiple_of(IDS_PER_FLAG), 0);
        self.may_be_awake.resize(self.end().div_ceil(IDS_PER_FLAG), false);
        Ok(id)
    }

    /// Sets the links from the strips around `id` back to it to `link`. Writes to the links of id 0 do no harm.
    fn set_back_links(&mut self, id: StripId, link: StripId) {
        for (row, neighbours) in self.around[id as usize].into_iter().enumerate() {
            for (column, neighbour) in neighbours.into_iter().enumerate() {
                self.around[neighbour as usize][2 - row][2 - column] = link;
            }
        }
    }

    /// Removes the strips that are empty and not awake.
    pub fn remove_empty(&mut self) {
        for id in 1..self.end() {
            if self.around[id][1][1] != MISSING && self.awake[id] == 0 && self.strips[id].is_empty() {
                self.ids.remove(&self.positions[id]);
                self.free.push(id as StripId);
                self.set_back_links(id as StripId, MISSING);
            }
        }
    }

    /// Wakes every group within a rim's width of the `extent` of a strip, and adds the strips that are missing for that.
    #[inline(always)]
    pub fn wake_around(&mut self, id: StripId, extent: Extent) -> Result<(), Stop> {
        self.wake_neighbours(id, extent);
        // A strip is seldom missing, and one look afterwards costs less than a look at each neighbour.
        if self.awake[MISSING as usize] != 0 { self.add_and_wake_neighbours(id, extent) } else { Ok(()) }
    }

    /// Wakes the groups near the `extent` of a strip. Those of missing strips all go to the id `MISSING`.
    #[inline(always)]
    fn wake_neighbours(&mut self, id: StripId, extent: Extent) {
        let (around, awake, may_be_awake) =
            (&self.around[id as usize], &mut self.awake[..], &mut self.may_be_awake[..]);
        for (row, &ids) in around.iter().enumerate() {
            let groups = groups_to_wake(extent, row);
            // Whether the strip has changed at all is too hard to guess for a branch.
            if row == 1 || groups[1] != 0 {
                for (id, groups) in ids.into_iter().zip(groups) {
                    awake[id as usize] |= groups;
                    may_be_awake[id as usize / IDS_PER_FLAG] = true;
                }
            }
        }
    }

    #[cold]
    fn add_and_wake_neighbours(&mut self, id: StripId, extent: Extent) -> Result<(), Stop> {
        self.awake[MISSING as usize] = 0;
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            if groups_to_wake(extent, row)[column] != 0 && self.around[id as usize][row][column] == MISSING {
                self.add(plus(self.positions[id as usize], [column as i64 - 1, row as i64 - 1]))?;
            }
        }
        self.wake_neighbours(id, extent);
        Ok(())
    }

    /// Replaces `jobs` with one for each strip that is awake, in the order of the ids, and puts all to sleep.
    #[inline(always)]
    pub fn take_jobs(&mut self, kernel: &Kernel, jobs: &mut Vec<Job>) {
        jobs.clear();
        let blocks = self.awake.as_chunks_mut::<IDS_PER_FLAG>().0.iter_mut().zip(&mut self.may_be_awake);
        for (first_id, (awake, may_be_awake)) in (0..).step_by(IDS_PER_FLAG).zip(blocks) {
            if std::mem::take(may_be_awake) {
                let job = |bit: i64| Job {
                    id: first_id + bit as StripId,
                    awake: awake[bit as usize % IDS_PER_FLAG],
                    changed: Extent::default(),
                };
                jobs.extend(set_bits(kernel.occupied_words(awake)).map(job));
                *awake = [0; IDS_PER_FLAG];
            }
        }
    }
}

/// Returns the groups within a rim's width of the `extent` of a strip, in the three strips of one `row` around it.
#[inline(always)]
fn groups_to_wake(Extent { west, anywhere, east }: Extent, row: usize) -> [Groups; 3] {
    const LAST: usize = Strip::GROUPS - 1;
    let near = |groups: Groups| [groups << LAST, groups | groups << 1 | groups >> 1, groups >> LAST][row];
    [near(west), near(anywhere), near(east)]
}
