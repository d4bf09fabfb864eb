"""Runs, and their limits."""

import itertools
import pickle
from collections.abc import Iterator
from pathlib import Path

import pytest

import life
from life import Pattern


def test_the_gun_has_its_known_population_at_any_time() -> None:
    gun = life.load("gosper")
    assert gun[10**9].population == gun.advanced(1e9).population == gun.advanced("1e9").population == 166_666_713
    # Five cells every 30 generations.
    later = gun[30 * 10**5000]
    assert (later.population, later.generation) == (36 + 5 * 10**5000, 30 * 10**5000)
    assert later.to_dict()["population"] == later.population


@pytest.mark.parametrize("backend", ["auto", "sparse", "hashlife", "tiles", "streamlife"])
def test_every_backend_runs_the_r_pentomino(backend: str) -> None:
    assert life.load("r-pentomino").advanced(1103, backend=backend, threads=2, memory="200MB").population == 116


@pytest.mark.parametrize("rule", ["B2-a/S12", "B0/S8", "345/3/6", "LifeHistory", "R2,C0,S6-9,B7-8,NM", "B3/S23:C20,20"])
def test_every_family_of_rules_equals_the_sparse_engine(rule: str) -> None:
    soup = life.load("random:9x9", seed=5).with_rule(rule)
    assert soup[20] == soup.advanced(20, backend="sparse")


def test_a_limit_leaves_the_exact_pattern_that_was_reached(chaos: Pattern) -> None:
    with pytest.raises(life.Stopped, match="time limit was reached at generation") as caught:
        chaos.advanced(10**9, timeout=0.05)
    stopped = pickle.loads(pickle.dumps(caught.value))
    assert (stopped.reason, str(stopped)) == ("timeout", str(caught.value))
    assert stopped.pattern.generation > 0
    assert stopped.pattern == chaos.advanced(stopped.pattern.generation, backend="tiles")


def test_so_does_the_memory_limit(chaos: Pattern) -> None:
    with pytest.raises(life.Stopped, match="memory=") as caught:
        chaos.advanced(10**9, backend="tiles", memory=10**6)
    reached = caught.value.pattern
    assert caught.value.reason == "memory" and reached is not None
    assert reached == chaos[reached.generation]


def test_progress_is_reported_and_can_end_a_run(chaos: Pattern) -> None:
    reports: list[life.Progress] = []

    def look(progress: life.Progress) -> None:
        reports.append(progress)
        if progress.reached > reports[0].reached:
            raise LookupError

    with pytest.raises(LookupError):
        chaos.advanced(10**9, progress=look)
    assert 0 < reports[-1].share < 1


def test_a_simulation_goes_on_from_where_it_stands(glider: Pattern, chaos: Pattern) -> None:
    simulation = life.Simulation(life.load("acorn"), backend="hashlife")
    simulation.advance(206)
    earlier = simulation.pattern
    simulation.advance_to(5206)
    assert (simulation.generation, simulation.population, simulation.backend) == (5206, 633, "hashlife")
    assert earlier == life.load("acorn").advanced(206, backend="sparse")
    with pytest.raises(life.InputError, match="cannot go back"):
        simulation.advance_to(5)
    simulation.load(glider)
    assert simulation.bounding_box == life.Rect(0, 0, 3, 3)

    simulation.load(chaos)
    with pytest.raises(life.Stopped) as caught:
        simulation.advance(10**9, timeout=0.05)
    reached = simulation.generation
    assert caught.value.pattern == simulation.pattern
    simulation.advance(3)
    assert simulation.pattern == chaos.advanced(reached + 3, backend="tiles")


def test_many_patterns_come_back_in_their_order(glider: Pattern) -> None:
    placings = [glider | life.load("eater").shifted(x, y) for x in range(4, 24) for y in range(4, 34)]
    expected = [placing.advanced(64, backend="sparse") for placing in placings]
    assert life.advance_all(placings, 64) == life.advance_all(iter(placings), 64, threads=3) == expected
    assert life.advance_all([], 1) == []


def test_many_patterns_stop_or_fail_as_one_does(glider: Pattern, chaos: Pattern) -> None:
    with pytest.raises(life.Stopped) as caught:
        life.advance_all([glider, chaos], 10**9, timeout=0.3, threads=2)
    assert caught.value.result == [glider.shifted(250_000_000, 250_000_000), caught.value.pattern]
    with pytest.raises(life.InputError, match="index 1"):
        life.advance_all([glider, glider.with_rule("HighLife")], 4, backend="streamlife")

    def failing() -> Iterator[Pattern]:
        yield chaos
        raise LookupError

    with pytest.raises(LookupError):
        life.advance_all(failing(), 10**9)


def test_a_run_samples_waits_and_plots(tmp_path: Path) -> None:
    run = life.load("gosper").run(90, every=30, plot=tmp_path / "plot.png")
    assert [(sample.generation, sample.population) for sample in run.samples] == [(0, 36), (30, 41), (60, 46), (90, 51)]
    assert run.pattern == life.load("gosper")[90]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert life.load("gosper").run(10**12, samples=40).growth_exponent == pytest.approx(1, abs=0.01)
    death = life.load("diehard").run(to=1000, until="empty")
    assert (death.met, death.generation) == (True, 130)
    assert life.load("gosper").run(until="width>1e9").met


def test_a_run_goes_on_from_its_checkpoint(chaos: Pattern, tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    with pytest.raises(life.Stopped) as caught:
        chaos.run(10**9, checkpoint=tmp_path / "run.mc", timeout=0.05)
    assert life.load(tmp_path / "run.mc") == caught.value.pattern
    assert caught.value.pattern is not None
    target = caught.value.pattern.generation + 1
    with caplog.at_level("INFO", "life"):
        assert chaos.run(target, checkpoint=tmp_path / "run.mc").pattern == chaos[target]
    assert "generation" in caplog.text


def test_a_stopped_run_gives_the_whole_pattern_and_its_samples_fit_the_memory(glider: Pattern) -> None:
    with pytest.raises(life.Stopped) as caught:
        glider.run(10**9, every=4, window=(0, 0, 5, 5), memory="4MB", backend="tiles")
    steps = len(caught.value.result.samples) - 1
    assert (caught.value.reason, caught.value.result.population) == ("memory", 0)
    assert caught.value.pattern == glider.shifted(steps, steps)


def test_an_endless_generator_is_counted_and_left_at_the_timeout(chaos: Pattern) -> None:
    reports: list[life.Progress] = []
    with pytest.raises(life.Stopped):
        life.advance_all(itertools.repeat(chaos), 10**9, timeout=0.05)

    def look(progress: life.Progress) -> None:
        reports.append(progress)
        raise LookupError

    with pytest.raises(LookupError):
        life.advance_all([chaos] * 100_000, 200, progress=look)
    assert reports[0].share == reports[0].reached / 100_000 > 0


def test_a_simulation_cannot_be_read_by_its_own_progress(chaos: Pattern) -> None:
    simulation = life.Simulation(chaos)
    with pytest.raises(life.InputError, match="in steps"):
        simulation.advance(10**9, progress=lambda _: simulation.population)
    assert simulation.generation > 0


def test_backends_are_compared() -> None:
    comparison = life.load("r-pentomino").compare(1103, backends=["tiles", "hashlife", "ranged"])
    assert comparison.agree
    assert [(run.population, run.skipped is None) for run in comparison.backends] == [
        (116, True),
        (116, True),
        (None, False),
    ]
