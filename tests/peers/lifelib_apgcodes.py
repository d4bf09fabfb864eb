"""Prints lifelib's apgcode for each line on standard input, which has a rule and the body of an RLE."""

import sys

import lifelib


def main() -> None:
    patterns = [line.split() for line in sys.stdin]
    tree = lifelib.load_rules(*sorted({rule for rule, _ in patterns})).lifetree()
    for rule, body in patterns:
        # Only below a header does it read letters as the states of a Generations rule.
        print("code", tree.pattern(f"x = 0, y = 0, rule = {rule}\n{body}\n").apgcode)


main()
