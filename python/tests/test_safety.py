"""Nothing is lost, and no call passes a limit."""

import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy
import pytest
from dask.distributed import Client

import life

CHAOS = 'life.load("random:99x99", seed=1, rule="B34/S34")'
# For each call that takes limits, work that would take far more than those below allow.
HEAVY_WORK = {
    "load": 'life.load("acorn@gen1e9", rule="B34/S34", **limits)',
    "placed": f'{CHAOS}.placed("gen1e9", **limits)',
    "advanced": f"{CHAOS}.advanced(10**9, **limits)",
    "advance_all": 'life.advance_all(itertools.repeat(life.load("acorn")), 500, **limits)',
    "try_placings": 'life.try_placings(*[life.load("acorn")] * 2, itertools.repeat((9, 9)), 500, **limits)',
    "advance": f'life.Simulation({CHAOS}, memory=limits.pop("memory", None)).advance(10**9, **limits)',
    "run": f"{CHAOS}.run(10**9, every=1, **limits)",
    "compare": f"{CHAOS}.compare(10**9, budget=3600, **limits)",
    "identify": f"{CHAOS}.identify(**limits)",
    "census": f"{CHAOS}.census(**limits)",
    "formula": f"{CHAOS}.formula(**limits)",
    "objects": 'life.load("max").objects(generations=15000, **limits)',
    "find": f'{CHAOS}.find(life.load("block"), generations=10**9, **limits)',
    "count": f'{CHAOS}.count(life.load("block"), generations=10**9, **limits)',
    "replace": f'{CHAOS}.replace(life.load("block"), life.load("boat"), generations=10**9, **limits)',
    "envelope": f"{CHAOS}.envelope(10**9, **limits)",
    "diff": f'{CHAOS}.diff(life.load("block"), up_to="phase", **limits)',
    "render": f'{CHAOS}.render("a.png", generations=10**9, **limits)',
    "picture": f"{CHAOS}.picture(generations=10**9, **limits)",
    "collide": 'life.collide(life.load("sir-robin"), life.load("weekender"), **limits)',
    "search_ship": 'life.search_ship("c/7", width=12, **limits)',
    "search_oscillator": "life.search_oscillator(19, size=(20, 20), **limits)",
    "search_still_life": "life.search_still_life(40, all=True, **limits)",
    "search_parent": 'life.search_parent(life.load("sir-robin"), 6, **limits)',
    "search_complete": 'life.search_complete("20?$" * 20 + "!", period=19, **limits)',
    "search_catalysts": 'life.search_catalysts(life.load("r-pentomino"), most=6, **limits)',
    "search_rules": 'life.search_rules(life.load("acorn"), generations=200, **limits)',
    "survey": 'life.Rule("R20,C0,M1,S500..900,B500..700,NM").survey(**limits)',
    "isolate": f'{CHAOS}.isolate(life.load("loafer"), generations=10**6, **limits)',
    "census_all": 'life.census_all(itertools.repeat(life.load("acorn")), **limits)',
    "soup_search": 'life.soup_search(10**9, seed="s", **limits)',
}
SCRIPT = """
import itertools, os, resource, signal, threading, warnings, life
warnings.simplefilter("ignore")
def stops(expected, **limits):
    try:
        {work}
    except expected:
        pass
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
before = peak()
stops(life.Error, memory="40MiB", timeout=0.5)
assert peak() - before <= 48, peak() - before
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (300 << 20),) * 2)
stops(life.Error, timeout=0.2)
threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    stops(life.Error)
    signal.pause()
except KeyboardInterrupt:
    pass
"""


def run_script(script: str, folder: Path) -> None:
    subprocess.run(
        [sys.executable, "-c", script],
        cwd=folder,
        check=True,
        timeout=60,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_every_call_with_options_has_heavy_work() -> None:
    stubs = Path(life.__file__).with_name("_native.pyi").read_text()
    signatures = [part for part in stubs.split("def ")[1:] if "**options" in part.split("...")[0]]
    names = {signature.split("(")[0] for signature in signatures}
    assert names - {"__new__", "advance_to", "sample_rules"} == set(HEAVY_WORK)


@pytest.mark.parametrize("call", HEAVY_WORK)
def test_every_call_keeps_to_every_limit(call: str, tmp_path: Path) -> None:
    run_script(SCRIPT.format(work=HEAVY_WORK[call]), tmp_path)


@pytest.mark.parametrize(
    "work",
    [
        "life.Pattern.from_cells(endless((0, 0)))",
        "life.advance_all(endless(life.Pattern()), 1)",
        "life.soup_search(10**9, progress=lambda _: list(endless(0)))",
    ],
)
def test_python_ends_cleanly_while_a_daemon_thread_runs_a_generator(work: str, tmp_path: Path) -> None:
    script = f"""
import threading, time, life
def endless(item):
    while True:
        time.sleep(0.0001)
        yield item
threading.Thread(target=lambda: {work}, daemon=True).start()
time.sleep(0.4)
"""
    run_script(script, tmp_path)


def test_a_slow_generator_keeps_to_the_timeout() -> None:
    slow = (time.sleep(0.05) or life.Pattern() for _ in itertools.count())  # type: ignore[func-returns-value]
    with pytest.raises(life.Stopped) as stop:
        life.advance_all(slow, 1, timeout=0.5)
    assert isinstance(stop.value.result, list) and len(stop.value.result) < 20


def test_threads_that_share_a_simulation_lose_no_steps() -> None:
    simulation = life.Simulation(life.load("random:200x200", seed=1, rule="B34/S34:T200,200"), backend="tiles")

    def advance() -> None:
        for steps in [1, 8000] * 10:
            simulation.advance(steps)

    threads = [threading.Thread(target=advance) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert simulation.generation == 4 * 10 * 8001


def test_a_dask_worker_is_not_killed_for_its_memory() -> None:
    def reason() -> str:
        try:
            life.load("random:999x999", seed=1, rule="B2/S").advanced(10**9, timeout=30)
        except life.Stopped as stop:
            return str(stop.reason)
        return "none"

    with Client(n_workers=1, threads_per_worker=1, memory_limit="250MB", dashboard_address=None) as client:  # type: ignore[no-untyped-call]
        assert client.submit(reason).result() == "memory"


def test_what_is_made_from_a_pattern_keeps_its_name_and_comments(tmp_path: Path) -> None:
    path = tmp_path / "a.rle"
    path.write_text("#N Mine\n#O Someone\n#C About it\nx = 3, y = 1\n3o!")
    made = life.load(path).advanced(1).shifted(2, 2) | life.load("block")
    pickle.loads(pickle.dumps(made)).save(path)
    assert "#N Mine\n#O Someone\n#C About it\n#C Block\n" in path.read_text()


def test_states_that_a_new_rule_lacks_become_empty_and_are_counted() -> None:
    with pytest.warns(UserWarning, match="2 of the cells"):
        assert list(life.Pattern("ABC!", rule="345/2/4").with_rule("Life").cells()) == [(0, 0)]


def test_arrays_hold_true_cells_and_states(tmp_path: Path) -> None:
    empty = numpy.zeros((3, 8), numpy.uint8)[:, ::2]
    assert life.Pattern.from_numpy(empty, "B0/S:T4,3").advanced(1).to_numpy().all()
    assert not life.Pattern.from_numpy(empty, "B0/S8:T4,3").to_numpy().any()
    circuit = life.load("wireworld").placed("0,0")
    numpy.save(tmp_path / "a.npy", circuit.to_numpy())
    assert life.load(tmp_path / "a.npy", rule="WireWorld") == circuit


def test_a_period_can_be_tested_and_several_products_wanted() -> None:
    glider, block = life.load("glider"), life.load("block")
    assert [glider.identify(period=period).kind for period in (8, 6)] == ["spaceship", "unknown"]
    assert len(life.collide(glider, glider, makes=[block, block], clean=True)) == 2
