"""Prints the seconds that lifelib takes to load a file and find the 16 forms of a glider in it, and their number.

With a second argument, it then prints the top-left corner of each.
"""

import sys
import time

import lifelib

ROTATIONS = ["identity", "rot90", "rot180", "rot270"]


def main(path: str, is_listed: bool) -> None:
    session = lifelib.load_rules("b3s23")
    began = time.perf_counter()
    tree = session.lifetree(n_layers=1, memory=8000)
    pattern = tree.load(path)
    glider = tree.pattern("bo$2bo$3o!")
    forms = [glider[phase](rotation) for phase in range(4) for rotation in ROTATIONS]
    at_origin = [form(-form.bounding_box[0], -form.bounding_box[1]) for form in forms]
    matches = [pattern.match(form, halo="3o$3o$3o!") for form in at_origin]
    count = sum(corners.population for corners in matches)
    print(time.perf_counter() - began, count)
    if is_listed:
        print(
            "corners", *(f"{x},{y}" for corners in matches if corners.nonempty() for x, y in corners.coords().tolist())
        )


main(sys.argv[1], len(sys.argv) > 2)
