//! The *envelope* of some generations: the cells that live at any time in them. Analysis links clusters by it.

use super::cells::{corner_of, rows_of};
use super::field::{LONGEST_VISIT, StripField, scatter};
use crate::engine::stepper::{Trail, add_trails};
use crate::error::Stop;
use crate::kernel::Batch;
use crate::kernel::strip::Strip;
use crate::limits::Limits;
use crate::memory::Capped;

impl StripField {
    /// Lists the envelope of up to one visit's `generations` as trails, without advancing. Returns their number.
    pub(super) fn look_ahead_one_visit(
        &mut self,
        generations: u64,
        trails: &mut Capped<Vec<Trail>>,
    ) -> Result<u64, Stop> {
        let generations = generations.min(LONGEST_VISIT.into());
        self.start_envelope();
        self.trace(generations as u32)?;
        self.list_envelope(true, trails)?;
        Ok(generations)
    }

    /// Advances by `generations`, and lists their envelope as trails.
    pub(super) fn advance_with_trails(
        &mut self,
        mut generations: u64,
        trails: &mut Capped<Vec<Trail>>,
        limits: &Limits,
    ) -> Result<(), Stop> {
        self.start_envelope();
        while generations > 0 {
            limits.check()?;
            let in_visit = generations.min(LONGEST_VISIT.into()) as u32;
            self.trace(in_visit)?;
            scatter(&self.kernel, &mut self.atlas.strips, 0, &mut self.jobs, &self.atlas.batches);
            self.note_visit(in_visit);
            generations -= u64::from(in_visit);
        }
        self.list_envelope(false, trails)
    }

    /// Empties the envelope, and has the next visit step everything. What sleeps after that is in the envelope already.
    fn start_envelope(&mut self) {
        self.envelope.clear();
        self.last_visit = None;
    }

    /// Does a visit as far as the stepping of its batches, and adds each generation to the envelope. That takes the memory
    /// which is reserved for an export.
    fn trace(&mut self, generations: u32) -> Result<(), Stop> {
        self.wake(generations)?;
        self.atlas.take_jobs(&self.kernel, &mut self.jobs);
        self.envelope.resize(self.atlas.end(), Strip::EMPTY);
        let spans = [0, 1].map(|later| self.span(later, 1));
        let Self { kernel, atlas, jobs, envelope, spare_batches, .. } = self;
        let [spare, ever_alive] = &mut **spare_batches;
        for (jobs, batch) in jobs.chunks_mut(Batch::JOBS).zip(atlas.batches.iter_mut()) {
            kernel.gather(batch, jobs, &atlas.strips, &atlas.around);
            ever_alive.copy_from(batch);
            for generation in 0..generations as usize {
                kernel.step_batch(batch, spare, spans[generation % 2]);
                ever_alive.add(batch);
            }
            kernel.scatter::<true>(ever_alive, jobs, envelope, 0);
            // Those were changes to the envelope, which wake nothing.
            jobs.iter_mut().for_each(|job| job.changed = Default::default());
        }
        Ok(())
    }

    /// Adds the envelope's cells to `trails`. If `marks_live_cells`, those that live now are marked.
    fn list_envelope(&self, marks_live_cells: bool, trails: &mut Capped<Vec<Trail>>) -> Result<(), Stop> {
        for ((position, now), ever) in self.atlas.all().zip(self.envelope.iter().skip(1)) {
            let [left, top] = corner_of(position);
            for y in rows_of(self.kernel.extent(ever).anywhere) {
                let alive_now = if marks_live_cells { now.row(y) } else { 0 };
                add_trails([left, top + y as i64], ever.row(y).into(), alive_now.into(), trails)?;
            }
        }
        Ok(())
    }
}

#[test]
fn trails_cover_the_cells_of_every_generation_and_the_gaps_of_one_cell() {
    use crate::engine::stepper::Stepper;
    use std::collections::BTreeSet;
    let (settings, limits) = (crate::Settings::default(), &Limits::default());
    for seed in 0..40 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let cells: Vec<_> = (0..150).map(|_| [rng.i64(-10..10), rng.i64(54..74)]).collect();
        let [mut field, mut stepped] = [(); 2].map(|()| StripField::new(&crate::Rule::default(), &settings).unwrap());
        let (age, generations) = (rng.u64(..200), rng.u64(1..40));
        for field in [&mut field, &mut stepped] {
            field.load_cells(&cells.clone().into()).unwrap();
            field.advance(age, limits).unwrap();
        }
        let mut trails = Capped::new(settings.claim());
        let looked_ahead = field.look_ahead(generations, &mut trails).unwrap();
        field.advance(looked_ahead, limits).unwrap();
        field.sweep(generations - looked_ahead, &mut trails, limits).unwrap();
        let cells_of = |is_wanted: fn(&Trail, i64) -> bool| -> BTreeSet<_> {
            let wanted = |trail: Trail| {
                (trail.start..trail.end).filter(move |&x| is_wanted(&trail, x)).map(move |x| [x, trail.y])
            };
            trails.iter().copied().flat_map(wanted).collect()
        };
        let mut expected = BTreeSet::from_iter(stepped.places());
        assert_eq!(cells_of(|trail, x| trail.alive_now >> (x - trail.start) & 1 != 0), expected, "seed {seed}");
        for _ in 0..generations {
            stepped.advance(1, limits).unwrap();
            expected.extend(stepped.places());
        }
        let covered = cells_of(|_, _| true);
        let is_bridge = |&[x, y]: &[i64; 2]| expected.contains(&[x - 1, y]) && expected.contains(&[x + 1, y]);
        assert!(covered.is_superset(&expected) && covered.difference(&expected).all(is_bridge), "seed {seed}");
        assert!(field.cells() == stepped.cells(), "seed {seed}");
    }
}
