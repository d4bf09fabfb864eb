"""Prints lifelib's apgcode for each RLE body on standard input."""

import sys

import lifelib


def main() -> None:
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    for body in sys.stdin:
        print("code", tree.pattern(body.strip()).apgcode)


main()
