"""Prints lifelib's apgcode for each line on standard input, which has a rule and the body of an RLE."""

import sys

import lifelib


def main() -> None:
    patterns = [line.split() for line in sys.stdin]
    tree = lifelib.load_rules(*sorted({rule for rule, _ in patterns})).lifetree()
    for rule, body in patterns:
        print("code", tree.pattern(body, rule).apgcode)


main()
