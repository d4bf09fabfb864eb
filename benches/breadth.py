"""Times every command, every Python call and every question of the page, and prints benches/results/breadth.md.

Each job of breadth.tsv runs at its small size, at a tenth of its large size, and at its large size. In a job, `{n}` is
the size, and the other names in braces are the files of that size that `Inputs` makes. The arguments choose jobs by
a regular expression. Linux starts a child's peak of memory at its parent's, so none is below 15 MiB.
`LIFE` names the binary, and the page's engine must have been built.
"""

import csv
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
LIFE = os.environ.get("LIFE", f"{PROJECT}/target/release/life")
# A job that takes longer is ended, and listed first.
MOST_SECONDS = 60
# Ten times the input may take this many times as long before it is shown in bold: caches and sorting add some.
USUAL_GROWTH = 20
# A call is repeated for this many seconds, so that the clock's own time does not count.
REPEAT_FOR = 0.05

# What the jobs of Python and of the page may name, each with the code that makes it. That code is not timed.
PYTHON_VALUES = {
    "soup": "life.load({soup!r})",
    "ash": "life.load({ash!r})",
    "text": "open({soup!r}).read()",
    "cells": "list(life.load({soup!r}))",
    "array": "life.load({soup!r}).to_numpy()",
    "shards": "[life.SoupCensus.from_json(open(it).read()) for it in {shards!r}.split()]",
    "glider": "life.load('glider')",
    "block": "life.load('block')",
}
PAGE_VALUES = {
    "soup": "readFileSync({soup_macrocell!r})",
    "ash": "readFileSync({ash!r})",
}
# These programs print the seconds that one call takes.
PYTHON_PROGRAM = """
import life, numpy, pickle, time
{values}
began, calls = time.perf_counter(), 0
while time.perf_counter() - began < {seconds}:
    {job}
    calls += 1
print((time.perf_counter() - began) / calls)
"""
PAGE_PROGRAM = """
import {{ readFileSync }} from "node:fs";
import * as player from "{project}/web/engine/pkg/life_web.js";
import * as tasks from "{project}/web/engine/pkg/tasks/life_web.js";
player.initSync({{ module: readFileSync("{project}/web/engine/pkg/life_web_bg.wasm") }});
tasks.initSync({{ module: readFileSync("{project}/web/engine/pkg/tasks/life_web_bg.wasm") }});
const memory = 2 ** 30;
let {values};
let began = performance.now(), calls = 0;
for (; performance.now() - began < 1000 * {seconds}; calls++) {job};
console.log((performance.now() - began) / 1000 / calls);
"""


def life(*arguments: object) -> None:
    subprocess.run([LIFE, *map(str, arguments)], check=True, capture_output=True)


class Inputs(dict[str, str]):
    """The inputs of size `n` by name. Each is made in the working folder when a job first names it."""

    def __init__(self, n: int) -> None:
        super().__init__(n=str(n), golly=os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
        self.n = n

    def __missing__(self, name: str) -> str:
        n, side = self.n, math.isqrt(self.n)
        if name == "scattered":
            return " ".join(f"glider@{7919 * i % 100_003},{104_729 * i % 99_991}" for i in range(n))
        extension = {"soup": ".rle", "soup_macrocell": ".mc", "ash": ".mc"}.get(name, "")
        path = Path(f"{name}{n}{extension}")
        if not path.exists():
            match name:
                case "soup" | "soup_macrocell":
                    life("convert", f"random:{side}x{side}", "--seed", 1, path)
                case "ash":
                    # The window leaves out the gliders that have escaped, and the second run heals what it cuts.
                    window = f"-50,-50,{side + 100}x{side + 100}"
                    life("run", self["soup"], "--gens", 30_000, "--window", window, "-o", path)
                    life("run", path, "--gens", 10_000, "-o", path)
                case "folder":
                    path.mkdir()
                    for seed in range(n):
                        life("convert", "random:6x6", "--seed", seed, path / f"{seed}.rle")
                case "shards":
                    path.mkdir()
                    for shard in range(1, n + 1):
                        search = ["--count", 20 * n, "--seed", "s", "--shard", f"{shard}/{n}"]
                        life("soup", *search, "--checkpoint", path / f"{shard}.json")
                case _:
                    raise KeyError(name)
        return " ".join(map(str, path.iterdir())) if name == "shards" else str(path)


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


def command_for(front: str, job: str, inputs: Inputs) -> list[str]:
    """Returns the process that does a job through a front end."""
    call = job.format_map(inputs)
    if front == "command":
        return [LIFE, *call.split()]
    known, separator = (PYTHON_VALUES, ";") if front == "python" else (PAGE_VALUES, ",")
    named = set(re.findall(r"(?<![.{])\b\w+", job)) & set(known)
    values = separator.join(f"{name} = {known[name].format_map(inputs)}" for name in named)
    parts = {"values": values, "job": call, "seconds": REPEAT_FOR, "project": PROJECT}
    if front == "python":
        return [sys.executable, "-c", PYTHON_PROGRAM.format_map(parts)]
    return ["node", "--input-type=module", "-e", PAGE_PROGRAM.format_map(parts)]


def measure(front: str, job: str, n: int) -> Cost:
    command = ["timeout", "-s", "KILL", str(MOST_SECONDS), *command_for(front, job, Inputs(n))]
    for earlier in Path().glob("out.*"):
        earlier.unlink()
    with open("out.log", "w+") as output, open("out.errors", "w+") as errors:
        began = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        seconds = time.perf_counter() - began
    if seconds >= MOST_SECONDS:
        seconds = math.inf
    elif status != 0:
        sys.exit(f"{job} failed at the size {n}: {Path('out.errors').read_text()}")
    elif front != "command":
        seconds = float(Path("out.log").read_text())
    return Cost(seconds, 1024 * usage.ru_maxrss)


def duration(seconds: float) -> str:
    if seconds == math.inf:
        return f"over {MOST_SECONDS} s"
    unit, scale = next((it for it in [("s", 1), ("ms", 1e3)] if seconds * it[1] >= 0.9995), ("µs", 1e6))
    return f"{seconds * scale:.3g} {unit}"


def row_for(job: dict[str, str]) -> tuple[float, list[str]]:
    """Returns the seconds of a job at its large size, and its row of the table."""
    small, large = int(job["small"]), int(job["large"])
    costs = {n: measure(job["front"], job["job"], n) for n in sorted({small, max(small, large // 10), large})}
    name = "`" + job["job"].replace("|", "\\|") + "`" + (" \\*" if job["use"] == "held-out" else "")
    row = [job["front"], name, duration(costs[small].seconds), "", "", "", f"{costs[large].peak_bytes >> 20} MiB"]
    if large > small:
        row[3:5] = f"{large:,}", duration(costs[large].seconds)
    if large >= 10 * small:
        growth = costs[large].seconds / costs[large // 10].seconds
        bold = "" if growth <= USUAL_GROWTH else "**"
        row[5] = f"{bold}{growth:.1f}{bold}"
    print(*row, sep="\t", file=sys.stderr)
    return costs[large].seconds, row


def main() -> None:
    os.environ.setdefault("LIFE_SIMD", "avx2")
    with open(PROJECT / "benches/breadth.tsv") as table:
        jobs = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    chosen = [job for job in jobs if re.search("|".join(sys.argv[1:]), f"{job['front']} {job['job']}")]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = sorted(map(row_for, chosen), reverse=True)
    print("Written by `python benches/breadth.py`. A star marks a job that is held out.\n")
    head = ["front end", "job", "small", "n", "large", "times as long as n/10", "peak memory"]
    for row in [head, ["---"] * len(head), *(row for _, row in rows)]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
