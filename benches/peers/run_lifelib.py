"""Prints the seconds that lifelib takes to load and advance a pattern, and its population."""

import sys
import time

import lifelib


def main(path: str, generations: int, layers: int) -> None:
    session = lifelib.load_rules("b3s23")
    began = time.perf_counter()
    population = session.lifetree(n_layers=layers, memory=8000).load(path)[generations].population
    print(time.perf_counter() - began, population)


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
