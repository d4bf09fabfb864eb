//! Tests of `auto`: decisions from tables of measurements, and handovers between fake engines on a fake clock.

use super::decide::{Choice, Circumstances, Measurements, decide, wins_trial};
use super::driver::Auto;
use super::timed::{Clock, TimedEngine};
use crate::engine::backend::Backend::{self, Gpu, HashLife, StreamLife, Tiles};
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::error::{Error, Result, Stop};
use crate::kernel::KernelKind::{Cellwise, LikeLife, ManyGates};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The baseline measurements: HashLife, 1.5 s into a run of 100 s on the plane, and finding most results again.
const ORDINARY: Measurements = Measurements {
    circumstances: Circumstances { grid_cells: None, kernel: LikeLife, can_use_streamlife: true, threads: 2 },
    can_try_gpu: false,
    elapsed: 1.5,
    remaining: 1e5,
    is_in_pieces: false,
    leader: HashLife,
    leader_seconds: 1.5,
    leader_speed: 1e3,
    earlier_speed: 1e3,
    reuse: 0.9,
    occupied_leaves: Some(1000.0),
};

/// A test case: its name, its change to the base measurements, and the expected choice.
type Case = (&'static str, fn(&mut Measurements), Choice);

fn trial(challenger: Backend, seconds: f64) -> Choice {
    Choice::Trial { challenger, seconds }
}

fn check(base: Measurements, cases: &[Case]) {
    for (name, change, expected) in cases {
        let mut measurements = base;
        change(&mut measurements);
        let choice = match decide(&measurements) {
            Choice::Trial { challenger, seconds } => trial(challenger, (seconds * 1e6).round() / 1e6),
            other => other,
        };
        assert_eq!(choice, *expected, "{name}");
    }
}

/// Returns the baseline measurements, `seconds` into the run.
fn after(seconds: f64) -> Measurements {
    Measurements { elapsed: seconds, leader_seconds: seconds, ..ORDINARY }
}

#[test]
fn hashlife_is_challenged_once_it_is_warm_and_far_from_done() {
    check(
        ORDINARY,
        &[
            ("as it is", |_| (), trial(Tiles, 0.075)),
            ("leaves not counted", |m| m.occupied_leaves = None, Choice::CountLeaves),
            ("warming up", |m| *m = Measurements { occupied_leaves: None, ..after(0.9) }, Choice::Stay),
            ("nearly done", |m| m.remaining = 180.0, Choice::Stay),
            ("not quite done", |m| m.remaining = 200.0, trial(Tiles, 0.075)),
            ("unbeatable", |m| (m.leader_speed, m.remaining, m.occupied_leaves) = (2e8, 1e30, None), Choice::Stay),
            ("too fast for tiles", |m| (m.leader_speed, m.remaining) = (1.1e7, 1e30), Choice::Stay),
            ("within reach of tiles", |m| (m.leader_speed, m.remaining) = (0.9e7, 1e30), trial(Tiles, 0.075)),
            ("too large to copy", |m| m.occupied_leaves = Some(38_000.0), Choice::Stay),
            ("small enough to copy", |m| m.occupied_leaves = Some(37_000.0), trial(Tiles, 0.075)),
        ],
    );
}

#[test]
fn a_table_whose_squares_seldom_repeat_is_challenged_early() {
    let circumstances = Circumstances { kernel: Cellwise, ..ORDINARY.circumstances };
    check(
        Measurements { circumstances, reuse: 0.85, ..after(0.12) },
        &[
            ("as it is", |_| (), trial(Tiles, 0.006)),
            ("still cold", |m| m.leader_seconds = 0.09, Choice::Stay),
            ("more reuse", |m| m.reuse = 0.93, Choice::Stay),
            ("two states", |m| m.circumstances.kernel = LikeLife, Choice::Stay),
        ],
    );
}

#[test]
fn streamlife_gets_two_turns_in_three_on_slow_runs_of_life() {
    check(
        after(2.5),
        &[
            ("after 2.5 s", |_| (), trial(StreamLife, 0.5)),
            ("after 5 s", |m| *m = after(5.0), trial(Tiles, 0.25)),
            ("after 10 s", |m| *m = after(10.0), trial(StreamLife, 2.0)),
            ("after 20 s", |m| *m = after(20.0), trial(StreamLife, 4.0)),
            ("after 40 s", |m| *m = after(40.0), trial(Tiles, 2.0)),
            ("another rule", |m| m.circumstances.can_use_streamlife = false, trial(Tiles, 0.125)),
            ("past half way", |m| m.remaining = 2400.0, trial(Tiles, 0.125)),
        ],
    );
}

#[test]
fn chaos_goes_to_tiles_without_a_trial() {
    let to_tiles = Choice::HandOver(Tiles);
    check(
        Measurements { reuse: 0.37, ..after(0.03) },
        &[
            ("as it is", |_| (), to_tiles),
            ("too early to tell", |m| m.leader_seconds = 0.02, Choice::Stay),
            ("too early for a run of a day", |m| (m.leader_seconds, m.remaining) = (0.9, 1e8), Choice::Stay),
            ("late enough for that", |m| (m.leader_seconds, m.remaining) = (1.1, 1e8), to_tiles),
            ("early in a short run", |m| (m.leader_seconds, m.remaining) = (0.02, 700.0), to_tiles),
            ("a little reuse early", |m| m.reuse = 0.45, Choice::Stay),
            ("no more than that later", |m| (m.reuse, m.leader_seconds) = (0.45, 0.12), to_tiles),
            ("some reuse later", |m| (m.reuse, m.leader_seconds) = (0.55, 0.12), Choice::Stay),
            ("some reuse of circuits", |m| (m.reuse, m.circumstances.kernel) = (0.55, ManyGates), to_tiles),
            ("repeats at a higher level", |m| m.occupied_leaves = Some(2.1e5), Choice::Stay),
            ("as fast as two threads go", |m| m.occupied_leaves = Some(1.9e5), to_tiles),
            ("over before a handover", |m| (m.occupied_leaves, m.remaining) = (Some(1e5), 190.0), Choice::Stay),
        ],
    );
}

#[test]
fn tiles_finish_a_short_run_of_a_small_pattern() {
    check(
        Measurements { remaining: 8000.0, leader_speed: 4e4, occupied_leaves: Some(500.0), ..after(0.015) },
        &[
            ("as it is", |_| (), Choice::HandOver(Tiles)),
            ("leaves not counted", |m| m.occupied_leaves = None, Choice::CountLeaves),
            ("too long for a sprint", |m| m.remaining = 30_000.0, Choice::Stay),
            ("its end is not known", |m| m.is_in_pieces = true, Choice::Stay),
            ("HashLife is not far behind", |m| m.leader_speed = 2e5, Choice::Stay),
            ("too early to tell", |m| (m.elapsed, m.leader_seconds) = (0.008, 0.008), Choice::Stay),
        ],
    );
}

#[test]
fn hashlife_challenges_the_other_leaders() {
    check(
        Measurements { leader: Tiles, ..ORDINARY },
        &[
            ("a long ETA", |_| (), trial(HashLife, 0.75)),
            ("a short ETA", |m| m.remaining = 1e4, trial(HashLife, 0.2)),
            ("just after a handover", |m| m.leader_seconds = 0.01, trial(HashLife, 0.75)),
            ("too short to warm up", |m| (m.remaining, m.reuse) = (500.0, 0.5), Choice::Stay),
            ("the same with most tiles asleep", |m| m.remaining = 500.0, trial(HashLife, 0.012)),
            ("asleep but large", |m| (m.remaining, m.occupied_leaves) = (900.0, Some(51_000.0)), Choice::Stay),
            ("still falling asleep", |m| (m.remaining, m.earlier_speed) = (500.0, 700.0), Choice::Stay),
            ("after long trials", |m| (m.remaining, m.leader_seconds) = (500.0, 1.0), Choice::Stay),
            ("streams", |m| (m.leader, m.remaining) = (StreamLife, 6100.0), trial(HashLife, 0.075)),
            ("streams near their end", |m| (m.leader, m.remaining) = (StreamLife, 5900.0), Choice::Stay),
        ],
    );
}

#[test]
fn a_gpu_is_tried_on_large_dense_grids_with_long_to_go() {
    let circumstances = Circumstances { grid_cells: Some(8e6), ..ORDINARY.circumstances };
    check(
        Measurements { circumstances, leader: Tiles, can_try_gpu: true, ..ORDINARY },
        &[
            ("as it is", |_| (), trial(Gpu, 0.2)),
            ("leaves not counted", |m| m.occupied_leaves = None, Choice::CountLeaves),
            ("no GPU", |m| m.can_try_gpu = false, Choice::Stay),
            ("sparse", |m| m.occupied_leaves = Some(970.0), Choice::Stay),
            ("small", |m| m.circumstances.grid_cells = Some(9e5), Choice::Stay),
            ("soon over", |m| m.remaining = 2900.0, Choice::Stay),
            ("on the GPU for long", |m| (m.leader, m.remaining) = (Gpu, 25e3), trial(Tiles, 0.375)),
            ("on the GPU for less", |m| (m.leader, m.remaining) = (Gpu, 23e3), Choice::Stay),
        ],
    );
}

#[test]
fn a_challenger_needs_a_margin_unless_it_has_arrived() {
    assert!(wins_trial(130.0, 100.0, false) && !wins_trial(120.0, 100.0, false));
    assert!(wins_trial(101.0, 100.0, true) && !wins_trial(100.0, 100.0, true));
}

const MEMORY: u64 = 1000;

/// How one fake backend behaves.
#[derive(Clone, Copy)]
struct Model {
    speed: f64,
    reuse: f64,
    bytes: u64,
    /// The generations that the engine reports as worked on but not completed.
    in_flight: f64,
    /// The generation from which the engine fails, and why.
    stop: Option<(u64, Stop)>,
    /// How many more times the backend can be started.
    starts: u32,
}

fn at_speed(speed: f64) -> Model {
    Model { speed, reuse: 0.9, bytes: 10, in_flight: 0.0, stop: None, starts: u32::MAX }
}

/// The clock, the models and the log that the fake engines of one test share.
struct Machine {
    now: Instant,
    hashlife: Model,
    tiles: Model,
    /// Every attempt to start an engine, with its memory.
    starts: Vec<(Backend, u64)>,
    /// The backend and the bytes of the last call of `set_memory`.
    grant: Option<(Backend, u64)>,
}

type Shared = Arc<Mutex<Machine>>;

/// An engine that holds a still life, and moves the clock as it advances.
struct Fake {
    backend: Backend,
    model: Model,
    pattern: Pattern,
    machine: Shared,
}

impl Engine for Fake {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.pattern = pattern.clone();
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        self.pattern.generation()
    }

    fn advance(&mut self, target: &BigUint, _: &Limits, pause: Instant) -> Result<()> {
        if let Some((_, stop)) = self.model.stop.filter(|&(from, _)| *self.generation() >= from.into()) {
            return Err(stop.into());
        }
        let now = &mut self.machine.lock().unwrap().now;
        let in_time = ((pause - *now).as_secs_f64() * self.model.speed).ceil().max(1.0) as u64;
        let generations = in_time.min((target - self.pattern.generation()).to_u64().unwrap());
        *now += Duration::from_secs_f64(generations as f64 / self.model.speed);
        self.pattern = self.pattern.clone().with_generation(self.pattern.generation() + generations)?;
        Ok(())
    }

    fn work_in_flight(&self, unit: &BigUint) -> f64 {
        self.model.in_flight / unit.to_f64().unwrap()
    }

    fn reuse(&self) -> f64 {
        self.model.reuse
    }

    fn bytes(&self) -> u64 {
        self.model.bytes
    }

    fn set_memory(&mut self, bytes: u64) {
        self.machine.lock().unwrap().grant = Some((self.backend, bytes));
    }

    fn tree(&mut self) -> Result<Tree> {
        Ok(self.pattern.tree().clone())
    }
}

/// Returns a block, under a rule that StreamLife cannot run.
fn block() -> Pattern {
    Pattern::from_cells([(0, 1), (1, 1), (0, 2), (1, 2)]).unwrap().with_rule("B36/S23".parse().unwrap())
}

fn clock_of(machine: &Shared) -> Clock {
    let machine = machine.clone();
    Box::new(move || machine.lock().unwrap().now)
}

/// An `auto` engine over fake backends and a fake clock.
struct Fixture {
    auto: Auto,
    machine: Shared,
    began: Instant,
}

impl Fixture {
    fn new(hashlife: Model, tiles: Model) -> Self {
        let began = Instant::now();
        let machine = Arc::new(Mutex::new(Machine { now: began, hashlife, tiles, starts: Vec::new(), grant: None }));
        let shared = machine.clone();
        let start = move |backend: Backend, pattern: &Pattern, settings: &Settings| -> Result<Box<dyn Engine>> {
            let backend = if backend == Backend::Auto { HashLife } else { backend };
            let machine = &mut *shared.lock().unwrap();
            machine.starts.push((backend, settings.memory()));
            let model = if backend == Tiles { &mut machine.tiles } else { &mut machine.hashlife };
            model.starts = model.starts.checked_sub(1).ok_or(Stop::Memory)?;
            Ok(Box::new(Fake { backend, model: *model, pattern: pattern.clone(), machine: shared.clone() }))
        };
        let settings = Settings::default().with_threads(1).with_memory(MEMORY);
        let auto = Auto::with_parts(&block(), &settings, Box::new(start), clock_of(&machine)).unwrap();
        Self { auto, machine, began }
    }

    fn advance_to(&mut self, target: u64) -> Result<()> {
        for _ in 0..100_000 {
            if *self.auto.generation() == target.into() {
                return Ok(());
            }
            let pause = self.machine.lock().unwrap().now + Duration::from_millis(100);
            self.auto.advance(&target.into(), &Limits::default(), pause)?;
        }
        panic!("it is stuck at generation {}", self.auto.generation());
    }

    fn seconds(&self) -> f64 {
        (self.machine.lock().unwrap().now - self.began).as_secs_f64()
    }

    fn started(&self) -> Vec<Backend> {
        self.machine.lock().unwrap().starts.iter().map(|&(backend, _)| backend).collect()
    }

    fn holds_the_block(&mut self) -> bool {
        self.auto.tree().unwrap().same_cells(block().tree())
    }
}

fn in_chaos(speed: f64) -> Model {
    Model { reuse: 0.4, ..at_speed(speed) }
}

#[test]
fn a_faster_challenger_takes_over_with_all_the_memory() {
    let mut fixture = Fixture::new(at_speed(1e4), at_speed(1e5));
    fixture.advance_to(1_000_000).unwrap();
    assert_eq!((fixture.auto.backend(), fixture.holds_the_block()), (Tiles, true));
    // Alone, HashLife takes 100 s and tiles 10 s.
    assert!((11.0..13.0).contains(&fixture.seconds()), "{}", fixture.seconds());
    let machine = fixture.machine.lock().unwrap();
    assert_eq!((machine.starts[1], machine.grant), ((Tiles, MEMORY - 20), Some((Tiles, MEMORY))));
}

#[test]
fn challengers_that_lose_or_fail_cost_under_a_tenth_of_the_time() {
    let failing = Model { stop: Some((0, Stop::Memory)), ..at_speed(1e9) };
    for tiles in [at_speed(1.2e4), at_speed(1e3), failing, Model { starts: 0, ..failing }] {
        let mut fixture = Fixture::new(at_speed(1e4), tiles);
        fixture.advance_to(1_000_000).unwrap();
        assert_eq!(fixture.auto.backend(), HashLife);
        // Reviews fall at 3 ms times a power of two, and six of those lie between 1 s and 89 s.
        assert_eq!(fixture.started()[1..], [Tiles; 6]);
        assert!(fixture.seconds() < 110.0, "{}", fixture.seconds());
    }
}

#[test]
fn a_trial_needs_a_quarter_of_the_memory() {
    for (bytes, leader) in [(370, Tiles), (380, HashLife)] {
        let mut fixture = Fixture::new(Model { bytes, ..at_speed(1e4) }, at_speed(1e5));
        fixture.advance_to(1_000_000).unwrap();
        assert_eq!((fixture.auto.backend(), fixture.auto.bytes() == bytes), (leader, leader == HashLife));
    }
}

#[test]
fn a_cancelled_challenger_stops_the_run() {
    let mut fixture = Fixture::new(at_speed(1e4), Model { stop: Some((0, Stop::Cancelled)), ..at_speed(1e5) });
    assert!(matches!(fixture.advance_to(1_000_000), Err(Error::Stopped(Stop::Cancelled))));
    assert_eq!((fixture.auto.backend(), fixture.holds_the_block()), (HashLife, true));
}

#[test]
fn a_challenger_that_has_passed_a_nearer_target_is_dropped() {
    let mut fixture = Fixture::new(at_speed(1e4), at_speed(1e6));
    while fixture.started().len() < 2 {
        assert!(fixture.seconds() < 8.0, "no trial has begun");
        fixture.auto.advance(&1_000_000u32.into(), &Limits::default(), fixture.began + Duration::from_secs(9)).unwrap();
    }
    let nearer = fixture.auto.generation().to_u64().unwrap() + 1;
    fixture.advance_to(nearer).unwrap();
    assert_eq!(fixture.auto.backend(), HashLife);
}

#[test]
fn a_run_in_small_pieces_is_reviewed_like_a_long_one() {
    let mut fixture = Fixture::new(at_speed(1e4), at_speed(1e5));
    fixture.auto.load(&block().with_generation(500u32).unwrap()).unwrap();
    for target in (600..100_000).step_by(100) {
        fixture.advance_to(target).unwrap();
    }
    assert_eq!(fixture.auto.backend(), Tiles);
}

#[test]
fn the_generations_before_a_load_do_not_lengthen_the_eta() {
    let (mut fixture, loaded) = (Fixture::new(in_chaos(1e4), at_speed(1e5)), 1_000_000_000u64);
    fixture.auto.load(&block().with_generation(loaded).unwrap()).unwrap();
    // These generations take 10 ms. With a long ETA, HashLife would keep chaos for 25 ms.
    for target in loaded + 1..=loaded + 100 {
        fixture.advance_to(target).unwrap();
    }
    assert_eq!(fixture.auto.backend(), Tiles);
}

#[test]
fn questions_and_a_new_memory_limit_reach_the_leader() {
    let mut fixture = Fixture::new(Model { in_flight: 50.0, ..at_speed(1e4) }, at_speed(1e5));
    assert_eq!(fixture.auto.work_in_flight(&200u8.into()), 0.25);
    assert_eq!(fixture.auto.population().unwrap(), 4u8.into());
    assert_eq!(fixture.auto.bounding_box().unwrap(), block().bounding_box());
    fixture.auto.set_memory(500);
    assert_eq!(fixture.machine.lock().unwrap().grant, Some((HashLife, 500)));
    fixture.advance_to(100_000).unwrap();
    assert_eq!(fixture.machine.lock().unwrap().grant, Some((Tiles, 500)));
}

#[test]
fn work_in_flight_counts_towards_speed() {
    let Fixture { machine, began, .. } = Fixture::new(at_speed(1.0), at_speed(1.0));
    let (model, clock) = (Model { in_flight: 50.0, ..at_speed(100.0) }, clock_of(&machine));
    let mut timed = TimedEngine::new(Box::new(Fake { backend: Tiles, model, pattern: block(), machine }));
    timed.run(&1000u32.into(), &Limits::default(), 1.0, began + Duration::from_secs(9), &clock).unwrap();
    assert_eq!(timed.speed(), 150.0);
}

#[test]
fn chaos_is_handed_over_early_and_goes_back_when_tiles_run_out_of_memory() {
    let mut fixture = Fixture::new(in_chaos(1e4), Model { stop: Some((50_000, Stop::Memory)), ..at_speed(1e5) });
    fixture.advance_to(40_000).unwrap();
    assert_eq!(
        (fixture.auto.backend(), fixture.machine.lock().unwrap().starts[1]),
        (Tiles, (Tiles, MEMORY - block().tree().bytes()))
    );
    assert!(fixture.seconds() < 0.5, "{}", fixture.seconds());
    fixture.advance_to(200_000).unwrap();
    assert_eq!((fixture.auto.backend(), fixture.holds_the_block()), (HashLife, true));
    assert_eq!(fixture.started().iter().filter(|&&backend| backend == Tiles).count(), 1);
}

#[test]
fn a_backend_that_refuses_the_handover_is_not_asked_again() {
    let mut fixture = Fixture::new(in_chaos(1e4), Model { starts: 0, ..at_speed(1e5) });
    fixture.advance_to(100_000).unwrap();
    assert_eq!(fixture.started(), [HashLife, Tiles, HashLife]);
    assert_eq!(fixture.machine.lock().unwrap().grant, Some((HashLife, MEMORY)));
}

#[test]
fn the_pattern_outlives_a_handover_in_which_no_engine_starts() {
    let mut fixture = Fixture::new(Model { starts: 1, ..in_chaos(1e4) }, Model { starts: 0, ..at_speed(1e5) });
    for _ in 0..2 {
        assert!(matches!(fixture.advance_to(100_000), Err(Error::Stopped(Stop::Memory))));
        assert!(fixture.holds_the_block() && *fixture.auto.generation() > BigUint::ZERO);
    }
    assert_eq!((fixture.auto.backend(), fixture.auto.bytes()), (HashLife, block().tree().bytes()));
    assert!(fixture.auto.load(&block()).is_err());
}

#[test]
fn hashlife_out_of_memory_stops_the_run() {
    let mut fixture = Fixture::new(Model { stop: Some((10, Stop::Memory)), ..at_speed(1e4) }, at_speed(1e5));
    assert!(matches!(fixture.advance_to(100_000), Err(Error::Stopped(Stop::Memory))));
    assert_eq!(fixture.started(), [HashLife]);
}

#[test]
fn speed_is_that_of_the_later_half() {
    let machine = Fixture::new(at_speed(1.0), at_speed(1.0)).machine;
    let fake = |speed: f64| {
        Box::new(Fake { backend: Tiles, model: at_speed(speed), pattern: block(), machine: machine.clone() })
    };
    let (clock, far) = (clock_of(&machine), BigUint::from(u64::MAX));
    let mut timed = TimedEngine::new(fake(100.0));
    assert_eq!(timed.speed(), f64::INFINITY);
    for (speed, slices) in [(100.0, 10), (700.0, 15)] {
        timed.engine = fake(speed);
        for _ in 0..slices {
            let taken = timed.run(&far, &Limits::default(), 0.5, clock() + Duration::from_secs(9), &clock).unwrap();
            assert_eq!(taken, 0.5);
        }
        assert!((timed.speed() - speed).abs() < 1e-6, "{}", timed.speed());
    }
    assert_eq!(timed.run(&far, &Limits::default(), 9.0, clock() + Duration::from_secs(1), &clock).unwrap(), 1.0);
}
