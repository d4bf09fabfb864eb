"""The Python package beside python-lifelib, the command line and NumPy, as the tables of benches/results/python.md.

Arguments name the tables to print. `LIFE` names the binary, and `LIFE_ROUNDS` sets the rounds. Each time is the best of
those rounds, and each round of each contestant has a process of its own, so that none finds its caches filled.
"""

import json
import math
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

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


def lifelib_loop(first: str, second: str, corner: tuple[int, int]) -> Timed:
    # It tells of its build on both.
    for stream in sys.stdout, sys.stderr:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000)
    stays, moves = tree.pattern(first), tree.pattern(second)
    return timed(lambda: tuple((stays + moves.shift(x, y))[GENERATIONS].population for x, y in offsets(corner)))


def own_loop(first: str, second: str, corner: tuple[int, int]) -> Timed:
    stays, moves = life.Pattern(first), life.Pattern(second)
    return timed(lambda: tuple((stays | moves.shifted(x, y))[GENERATIONS].population for x, y in offsets(corner)))


def all_at_once(first: str, second: str, corner: tuple[int, int]) -> Timed:
    stays, moves = life.Pattern(first), life.Pattern(second)
    placed = (stays | moves.shifted(x, y) for x, y in offsets(corner))
    return timed(lambda: tuple(end.population for end in life.advance_all(placed, GENERATIONS, threads=2)))


def placings() -> Iterator[list[str]]:
    yield ["workload", "lifelib", "a loop", "`advance_all`", "as fast as the loop"]
    for name, placing in PLACINGS.items():
        peer, loop, batch = race(*((contestant, *placing) for contestant in (lifelib_loop, own_loop, all_at_once)))
        ours = [f"{1000 * seconds:.1f} ms, **{peer / seconds:.1f}x**" for seconds in (loop, batch)]
        yield [name, f"{1000 * peer:.0f} ms", *ours, f"{loop / batch:.2f}x"]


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
    tables = {"placings": placings, "long-runs": long_runs, "arrays": arrays}
    for name in sys.argv[1:] or tables:
        rows = tables[name]()
        head = next(rows)
        print(f"\n| {' | '.join(head)} |\n|{' --- |' * len(head)}")
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
