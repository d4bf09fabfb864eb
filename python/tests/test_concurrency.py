"""Ctrl-C, threads and processes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import life
from life import Pattern

ENDLESS_CALLS = [
    "chaos[10**12]",
    "chaos.advanced(10**12, backend='hashlife')",
    "chaos.advanced(10**12, backend='sparse')",
    "life.advance_all([life.load('block'), chaos], 10**12)",
    "life.try_placings(chaos, chaos, [(0, 0), (9, 9)], 10**12)",
    "chaos.apgcode",
    "life.Simulation(chaos).advance(10**12)",
    "chaos.census(timeout=float('inf'))",
    "chaos.envelope(10**12)",
    "chaos.picture(generations=10**12)",
    "life.soup_search(10**12)",
    "max(life.Pattern('1000000000000000o!').cells())",
    "life.load('gosper')[10**10].save('/dev/null', format='rle')",
    "life.load(silent_pipe)",
]


def interrupted(call: str) -> str:
    """What a script prints that gets Ctrl-C during a call."""
    script = f"""
import life, os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
chaos = life.load("random:64x64", seed=1, rule="B34/S34")
silent_pipe = f"/dev/fd/{{os.pipe()[0]}}"
try:
    print(flush=True)
    {call}
except KeyboardInterrupt:
    print("then", life.load("glider")[400].population)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        try:
            return process.communicate(timeout=60)[0]
        finally:
            process.kill()


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_ctrl_c_ends_any_call_and_python_goes_on(call: str) -> None:
    assert interrupted(call) == "then 5\n"


def test_ctrl_c_saves_the_checkpoint(chaos: Pattern, tmp_path: Path) -> None:
    interrupted(f"chaos.run(10**12, checkpoint={str(tmp_path / 'run.mc')!r})")
    saved = life.load(tmp_path / "run.mc")
    assert saved == chaos[saved.generation]


def test_other_threads_go_on_during_a_long_call(chaos: Pattern) -> None:
    is_under_way, has_gone_on = threading.Event(), threading.Event()

    def look(_: life.Progress) -> None:
        if has_gone_on.is_set():
            raise LookupError
        is_under_way.set()

    with ThreadPoolExecutor() as pool:
        call = pool.submit(chaos.advanced, 10**12, progress=look, timeout=60)
        is_under_way.wait()
        has_gone_on.set()
        assert isinstance(call.exception(), LookupError)


def test_threads_share_patterns_and_a_simulation() -> None:
    acorn = life.load("acorn")
    simulation = life.Simulation(acorn)
    with ThreadPoolExecutor(4) as pool:
        populations = set(pool.map(lambda _: acorn[5206].population, range(20)))
        list(pool.map(simulation.advance, [19] * 274))
    assert (populations, simulation.generation, simulation.population) == ({633}, 5206, 633)


def on_two_threads(soup: Pattern) -> tuple[Pattern, life.Census]:
    return life.advance_all([soup] * 2, 64, threads=2)[1].advanced(64, threads=2), life.load("acorn").census()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_work_after_the_parent_has_used_threads(method: str) -> None:
    soup = life.load("random:900x900", seed=1, rule="HighLife")
    expected = on_two_threads(soup)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(on_two_threads, [soup] * 2).get(timeout=120) == [expected] * 2


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("backend", ["tiles", "hashlife"])
def test_a_simulation_goes_on_in_a_fork_that_lacks_its_threads(backend: str) -> None:
    soup = life.load("random:1200x1200", seed=1)
    simulation = life.Simulation(soup, backend=backend, threads=2)
    simulation.advance(256)

    def go_on() -> None:
        simulation.advance(256)
        assert simulation.pattern == soup[512]

    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
