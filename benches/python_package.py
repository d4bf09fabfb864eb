"""The Python package beside python-lifelib, the command line and NumPy, as the tables of benches/results/python.md.

Arguments name the tables to print. `LIFE` names the binary, and `LIFE_ROUNDS` sets the rounds. Each time is the best of
those rounds, and each round of each contestant has a process of its own, so that none finds its caches filled.
"""

import itertools
import json
import math
import multiprocessing
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, cast

import numpy

import life

PROJECT = Path(__file__).parent.parent
ROUNDS = int(os.environ.get("LIFE_ROUNDS", "5"))
GENERATIONS = 256
GLIDER, EATER = "bo$2bo$3o!", "2o$obo$2bo$2b2o!"
SHIP, PENTADECATHLON = "bo2bo$o$o3bo$4o!", "2bo4bo$2ob4ob2o$2bo4bo!"
R_PENTOMINO, BLOCK = "b2o$2o$bo!", "2o$2o!"

# One object stays, and the other is put at each cell of a square of 100 by 100, which starts at this one.
PLACINGS = {
    "glider and eater": (GLIDER, EATER, (-20, -20)),
    "LWSS and pentadecathlon \\*": (SHIP, PENTADECATHLON, (-110, -50)),
    "R-pentomino and block \\*": (R_PENTOMINO, BLOCK, (-50, -50)),
}
HERSCHEL = "o$3o$obo$2bo!"
HELD_OUT = " \\*"
QUESTIONS = [
    ("parse", "a glider", ""),
    ("parse", "soups", HELD_OUT),
    ("apgcode", "a glider", ""),
    ("apgcode", "known objects", HELD_OUT),
    ("find", "R-pentomino's phases", ""),
    ("key", "a glider", ""),
    ("key", "soups", HELD_OUT),
    ("symmetric key", "soups", ""),
]
# Patterns that are advanced one generation at a time, each from this generation.
STEPPED = [("gosper", 0, ""), ("gosper", 10_000, ""), ("acorn", 0, ""), ("random:200x200", 0, HELD_OUT)]
# Files of Golly's collection, as in workloads.tsv.
LONG_RUNS = {
    "HashLife/metacatacryst.mc": 2**34,
    "HashLife/gotts-dots.mc": 2**40,
    "Life/Miscellaneous/twinprimes.rle": 2**19,
}

Timed = tuple[float, object]


def timed(work: Callable[[], object]) -> Timed:
    began = time.perf_counter()
    answer = work()
    return time.perf_counter() - began, answer


def race(*contestants: tuple[Any, ...]) -> list[float]:
    """Each is a function with its arguments. All must give one answer."""
    best, answers = [math.inf] * len(contestants), set()
    for _ in range(ROUNDS):
        for number, contestant in enumerate(contestants):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                seconds, answer = process.submit(*contestant).result()
            best[number] = min(best[number], seconds)
            answers.add(answer)
    if len(answers) != 1:
        sys.exit(f"the answers differ: {contestants}")
    return best


def offsets(corner: tuple[int, int]) -> Iterator[tuple[int, int]]:
    return ((corner[0] + x, corner[1] + y) for x in range(100) for y in range(100))


def lifelib_tree() -> Any:
    # lifelib tells of its build on both streams.
    for stream in sys.stdout, sys.stderr:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    import lifelib

    return lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000)


def lifelib_loop(first: str, second: str, corner: tuple[int, int]) -> Timed:
    tree = lifelib_tree()

    stays, moves = tree.pattern(first), tree.pattern(second)
    return timed(lambda: tuple((stays + moves.shift(x, y))[GENERATIONS].population for x, y in offsets(corner)))


def own_loop(first: str, second: str, corner: tuple[int, int]) -> Timed:
    stays, moves = life.Pattern(first), life.Pattern(second)
    return timed(lambda: tuple((stays | moves.shifted(x, y))[GENERATIONS].population for x, y in offsets(corner)))


def all_at_once(first: str, second: str, corner: tuple[int, int]) -> Timed:
    stays, moves = life.Pattern(first), life.Pattern(second)
    return timed(lambda: tuple(life.try_placings(stays, moves, offsets(corner), GENERATIONS, threads=2)))


def placings() -> Iterator[list[str]]:
    yield ["workload", "lifelib", "a loop", "`try_placings`", "as fast as the loop"]
    for name, placing in PLACINGS.items():
        peer, loop, batch = race(*((contestant, *placing) for contestant in (lifelib_loop, own_loop, all_at_once)))
        ours = [f"{1000 * seconds:.1f} ms, **{peer / seconds:.1f}x**" for seconds in (loop, batch)]
        yield [name, f"{1000 * peer:.0f} ms", *ours, f"{loop / batch:.2f}x"]


def soup(seed: int, side: int) -> str:
    """Returns the RLE of a square that is filled at random."""
    rng = random.Random(seed)
    return "$".join("".join(rng.choices("bo", k=side)) for _ in range(side)) + "!"


def inputs_of(kind: str) -> list[str]:
    """Returns the RLE of the patterns that a question is asked about, in turn."""
    if kind == "known objects":
        # Each is asked about once, so no cache has seen it.
        lines = (PROJECT / "src/analysis/objects/names.tsv").read_text().splitlines()
        objects = [life.load(line.split()[0]) for line in lines if line.startswith(("xs", "xp2_", "xp3_", "xq4_"))]
        return ["".join(it.to_rle().split("B3/S23")[1].split()) for it in objects]
    if kind == "R-pentomino's phases":
        return ["".join(life.Pattern(R_PENTOMINO)[n].to_rle().split("B3/S23")[1].split()) for n in range(600, 900)]
    return [soup(seed, 16) for seed in range(1000)] if kind == "soups" else [GLIDER] * 2000


def ask_each(program: str, question: str, kind: str) -> Timed:
    """Asks a question about each input, and returns the time for one. Only parsing and apgcodes start from the text."""
    texts, is_ours = inputs_of(kind), program == "life"
    parse: Callable[[str], Any] = life.Pattern if is_ours else lifelib_tree().pattern
    patterns, needle = [parse(text) for text in texts], parse(HERSCHEL)
    turns = ["identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"]
    forms = (
        []
        if is_ours
        else [(needle(turn), needle(turn).convolve(parse("3o$3o$3o!")(-1, -1)) - needle(turn)) for turn in turns]
    )
    ours: dict[str, Callable[[], object]] = {
        "parse": lambda: len([parse(text) for text in texts]),
        "apgcode": lambda: tuple(parse(text).apgcode for text in texts),
        "find": lambda: tuple(len(it.find(needle)) for it in patterns),
        "key": lambda: len({it.key() for it in patterns}),
        "symmetric key": lambda: len({it.symmetric_key() for it in patterns}),
    }
    theirs: dict[str, Callable[[], object]] = ours | {
        "find": lambda: tuple(sum(it.match(live, dead).population for live, dead in forms) for it in patterns),
        "key": lambda: len({it.digest() for it in patterns}),
        "symmetric key": lambda: len({it.octodigest() for it in patterns}),
    }
    seconds, answer = timed((ours if is_ours else theirs)[question])
    return seconds / len(texts), answer


def questions() -> Iterator[list[str]]:
    yield ["question", "about", "lifelib", "life"]
    for question, kind, mark in QUESTIONS:
        peer, ours = race(*((ask_each, program, question, kind) for program in ("lifelib", "life")))
        yield [question, kind + mark, f"{1e6 * peer:.1f} µs", f"{1e6 * ours:.1f} µs, **{peer / ours:.1f}x**"]


def three_gliders(is_census: bool) -> Timed:
    """Returns the time for one collision, to run it until it has settled or to take its census."""
    glider = life.Pattern(GLIDER)
    places = itertools.product(range(4), range(8, 18), range(-4, 6), range(-5, 5), range(9, 11))
    crashes = [
        glider | glider.placed(f"gen{phase},flipx,{x},{y}") | glider.placed(f"flipy,{left},{top}")
        for phase, x, y, left, top in places
    ]
    if is_census:
        return timed(lambda: [crash.census().objects for crash in crashes])[0] / len(crashes), None
    # These run in another process, so that this one's caches stay empty.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        lifespans = [census.lifespan or 0 for census in process.map(life.Pattern.census, crashes, chunksize=1000)]
    return timed(lambda: [it[n].population for it, n in zip(crashes, lifespans, strict=True)])[0] / len(crashes), None


def single_steps(name: str, start: int, is_simulation: bool) -> Timed:
    """Returns the time to advance a pattern by one generation and count its cells."""
    pattern, count = life.load(name, seed=1)[start], 1000
    simulation = life.Simulation(pattern)

    def step() -> int:
        nonlocal pattern
        if is_simulation:
            simulation.advance(1)
            return simulation.population
        pattern = pattern[1]
        return pattern.population

    seconds, populations = timed(lambda: tuple(step() for _ in range(count)))
    return seconds / count, populations


def new_rules() -> Timed:
    """Returns the time to run a 16x16 soup for 100 generations under a new isotropic rule near Life."""
    rng, cells = random.Random(1), life.Pattern(soup(1, 16))
    rules = {
        f"B3-{rng.choice('cekqy')}{rng.choice('567')}{rng.choice('ce')}/S23-{rng.choice('cekqy')}4{rng.choice('cktwz')}"
        for _ in range(2000)
    }
    return timed(lambda: [cells.with_rule(rule)[100].population for rule in sorted(rules)])[0] / len(rules), None


def loops() -> Iterator[list[str]]:
    yield ["work", "takes", "beside", "as long"]
    census, run = race((three_gliders, True), (three_gliders, False))
    yield [
        "the census of three gliders",
        f"{1e6 * census:.1f} µs",
        f"running them, {1e6 * run:.1f} µs",
        f"{census / run:.1f}x",
    ]
    for name, start, mark in STEPPED:
        loop, simulation = race(*((single_steps, name, start, is_simulation) for is_simulation in (False, True)))
        work, beside = f"`p = p[1]` on {name} from {start}{mark}", f"a `Simulation`, {1e6 * simulation:.1f} µs"
        yield [work, f"{1e6 * loop:.1f} µs", beside, f"{loop / simulation:.1f}x"]
    yield ["a new rule, and 100 generations", f"{1e6 * race((new_rules,))[0]:.1f} µs", "", ""]


def collisions(program: str) -> Timed:
    """Returns the time for one collision of three gliders with its census. lifelib is given every 50th of them ready made."""
    gliders = [life.Pattern(GLIDER)] * 3
    began = time.perf_counter()
    found = life.collide(*gliders, makes=life.load("pulsar"), threads=1)
    if program == "life":
        return (time.perf_counter() - began) / found.ways, None
    tree = lifelib_tree()
    crashes = [tree.pattern(way.rle) for way in life.collide(*gliders, shard="1/50") if way.lifespan is not None]

    def apgcode(part: Any) -> str | None:
        # A part of an oscillator that stands apart from the rest has no code, and lifelib must not look long for one.
        found = part.oscar(maxexp=8, return_apgcode=True, eventual_oscillator=False, verbose=False, allow_guns=False)
        return cast("str | None", found.get("apgcode"))

    def census(crash: Any) -> list[str | None]:
        # Ships go on for ever, so only the population can show that a collision has settled.
        while crash.population != crash[60].population:
            crash = crash[240]
        return [apgcode(part) for part in crash[60].components(halo="5o$5o$5o$5o$5o!")]

    return timed(lambda: [census(crash) for crash in crashes])[0] / len(crashes), None


SEED_RULES: dict[str, Any] = {"min_rule": "B3-ky/S23-ky", "max_rule": "B2in34cekwz/S1e234ckqtw"}


def rules_of_a_seed(is_search: bool) -> Timed:
    """Returns the time for one rule of a range, to tell whether the R-pentomino is a ship within 50 generations."""
    seed = life.Pattern(R_PENTOMINO)
    if is_search:
        least, most = (sum(map(len, life.Rule(rule).transitions or ())) for rule in SEED_RULES.values())
        return timed(lambda: life.search_rules(seed, **SEED_RULES, count=True, threads=1))[0] / 2 ** (
            most - least
        ), None
    rules, key = life.sample_rules(2000, **SEED_RULES, seed=1), seed.key()

    def returns(pattern: life.Pattern) -> bool:
        return any((pattern := pattern[1]).key() == key for _ in range(50))

    return timed(lambda: [returns(seed.with_rule(rule)) for rule in rules])[0] / len(rules), None


def trials() -> Iterator[list[str]]:
    yield ["each", "in a loop", "by the search"]
    for name, (loop, search) in {
        "collision of three gliders, beside lifelib": race((collisions, "lifelib"), (collisions, "life")),
        "isotropic rule of a five-cell seed, beside `life`": race((rules_of_a_seed, False), (rules_of_a_seed, True)),
    }.items():
        yield [name, f"{1e6 * loop:.0f} µs", f"{1e6 * search:.2f} µs, **{loop / search:.1f}x**"]


def command_line(path: Path, generations: int) -> Timed:
    command = [os.environ.get("LIFE", f"{PROJECT}/target/release/life"), "run", str(path), "--gens", str(generations)]
    command += ["--backend", "hashlife", "--threads", "1", "--json"]
    return timed(lambda: int(json.loads(subprocess.check_output(command))["population"]))


def long_run(path: Path, generations: int) -> Timed:
    return timed(lambda: life.load(path).advanced(generations, backend="hashlife", threads=1).population)


def long_runs() -> Iterator[list[str]]:
    yield ["workload", "`life run`", "`advanced`", "as long"]
    for name, generations in LONG_RUNS.items():
        path = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"), name)
        binary, package = race((command_line, path, generations), (long_run, path, generations))
        yield [path.stem, f"{binary:.2f} s", f"{package:.2f} s", f"{package / binary:.2f}x"]


def arrays() -> Iterator[list[str]]:
    yield ["4096x4096", "NumPy", "life", "as long"]
    board = numpy.random.default_rng(1).integers(0, 2, (4096, 4096), numpy.uint8)
    packed, pattern = numpy.packbits(board, axis=1), life.Pattern.from_numpy(board)
    if not numpy.array_equal(pattern.to_numpy(), board):
        sys.exit("the array has changed")
    ways: dict[str, list[Callable[[], object]]] = {
        "in, beside `packbits`": [lambda: numpy.packbits(board, axis=1), lambda: life.Pattern.from_numpy(board)],
        "out, beside `unpackbits`": [lambda: numpy.unpackbits(packed, axis=1), pattern.to_numpy],
    }
    for name, contestants in ways.items():
        rounds = [[timed(work)[0] for work in contestants] for _ in range(4 * ROUNDS)]
        peer, ours = map(min, zip(*rounds, strict=True))
        yield [name, f"{1000 * peer:.1f} ms", f"{1000 * ours:.1f} ms", f"{ours / peer:.1f}x"]


def main() -> None:
    os.environ.setdefault("LIFE_SIMD", "avx2")
    tables = {
        "questions": questions,
        "loops": loops,
        "placings": placings,
        "trials": trials,
        "long-runs": long_runs,
        "arrays": arrays,
    }
    for name in sys.argv[1:] or tables:
        rows = tables[name]()
        head = next(rows)
        print(f"\n| {' | '.join(head)} |\n|{' --- |' * len(head)}")
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
