"""Saves one pickle of each kind with the installed package. Usage: python record_pickles.py FOLDER"""

import os
import pickle
import sys
from pathlib import Path

import life

folder = Path(sys.argv[1]).resolve()
# The pickles hold the names that patterns were loaded by, so those are relative.
os.chdir(Path(__file__).parent)
glider, block = life.load("glider"), life.load("block")
try:
    life.load("random:64x64", seed=1, rule="B34/S34").advanced(10**9, timeout=0.01)
except life.Stopped as error:
    stopped = error

PICKLED = {
    "named": life.load("original.rle"),
    "far": glider.advanced(4 * 10**30),
    "history": life.load("history.rle", all_states=True),
    "embedded": life.Pattern("A2.B!", rule="Slide.rule"),
    "rule": life.Rule("B36/S23:T30,20"),
    "rect": life.Rect(-1, 2, 3, 4),
    "identity": glider.identify(),
    "census": life.load("r-pentomino").census(),
    "formula": life.load("gosper").formula(),
    "run": glider.run(8, every=4),
    "diff": glider.diff(block),
    "matches": life.load("gosper").find(glider, generations=300),
    "inventory": block.objects(),
    "collisions": life.collide(glider, block),
    "soups": life.soup_search(20, seed="k_bench", shard="1/2"),
    "stopped": stopped,
}
(folder / "pickles.pickle").write_bytes(pickle.dumps(PICKLED))
