"""Prints the cells that lifelib gets for each line on standard input: a rule, the generations, and cells as x,y."""

import sys

import lifelib
import numpy


def main() -> None:
    soups = [line.split() for line in sys.stdin]
    tree = lifelib.load_rules(*sorted({soup[0] for soup in soups})).lifetree()
    for rule, generations, *cells in soups:
        pattern = tree.pattern("", rule)
        pattern[numpy.array([cell.split(",") for cell in cells], dtype=numpy.int64)] = [1] * len(cells)
        in_reading_order = sorted((y, x) for x, y in pattern[int(generations)].coords().tolist())
        print("cells", *(f"{x},{y}" for y, x in in_reading_order))


main()
