"""Exact, fast cellular automata: Conway's Game of Life and thousands of other rules.

>>> import life
>>> gun = life.load("gosper")
>>> gun.advanced(10**9).population
166666713
>>> life.load("r-pentomino").census().objects["xq4_153"]
6

`load` and `Pattern` make patterns, and the methods of `Pattern` edit, run, examine and draw them. `advance_all` and
`try_placings` run many at once, and `Simulation` runs one in many steps. `collide`, `soup_search` and the
functions whose names start with `search_` are whole searches.
"""

from ._errors import Error, FileError, InputError, NotFoundError, Stopped
from ._native import (
    ORIENTATIONS,
    Pattern,
    Rect,
    Rule,
    Simulation,
    __version__,
    advance_all,
    builtins,
    collide,
    load,
    search_complete,
    search_oscillator,
    search_parent,
    search_ship,
    search_still_life,
    soup_search,
    try_placings,
    census_all,
    sample_rules,
    search_catalysts,
    search_rules,
)
from ._picture import Picture
from ._results import (
    BackendRun,
    Census,
    Collision,
    Collisions,
    Comparison,
    Diff,
    Findings,
    Formula,
    GrowingSoup,
    Identity,
    Inventory,
    Match,
    Matches,
    Object,
    PartialCensus,
    PlacedObject,
    Progress,
    Run,
    Sample,
    Ships,
    Solution,
    SoupCensus,
    merge,
    Isolation,
    NotableSoup,
    Output,
    PlacedCatalyst,
    RuleSurvey,
    SoupFates,
    Spelling,
)

__all__ = [
    "ORIENTATIONS",
    "BackendRun",
    "Census",
    "Collision",
    "Collisions",
    "Comparison",
    "Diff",
    "Error",
    "FileError",
    "Findings",
    "Formula",
    "GrowingSoup",
    "Identity",
    "InputError",
    "Inventory",
    "Match",
    "Matches",
    "NotFoundError",
    "Object",
    "PartialCensus",
    "Pattern",
    "Picture",
    "PlacedObject",
    "Progress",
    "Rect",
    "Rule",
    "Run",
    "Sample",
    "Ships",
    "Simulation",
    "Solution",
    "SoupCensus",
    "Stopped",
    "__version__",
    "advance_all",
    "builtins",
    "collide",
    "load",
    "merge",
    "search_complete",
    "search_oscillator",
    "search_parent",
    "search_ship",
    "search_still_life",
    "soup_search",
    "try_placings",
    "census_all",
    "sample_rules",
    "search_catalysts",
    "search_rules",
    "Isolation",
    "NotableSoup",
    "Output",
    "PlacedCatalyst",
    "RuleSurvey",
    "SoupFates",
    "Spelling",
]

# Tracebacks, help() and saved pickles then name each class as users do, whichever file it is in.
for _name in __all__:
    if isinstance(globals()[_name], type) and globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
