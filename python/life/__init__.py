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
    census_all,
    collide,
    load,
    sample_rules,
    search_catalysts,
    search_complete,
    search_oscillator,
    search_parent,
    search_rules,
    search_ship,
    search_still_life,
    soup_search,
    try_placings,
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
    Isolation,
    Match,
    Matches,
    NotableSoup,
    Object,
    Output,
    PartialCensus,
    PlacedCatalyst,
    PlacedObject,
    Progress,
    RuleSurvey,
    Run,
    Sample,
    Ships,
    Solution,
    SoupCensus,
    SoupFates,
    Spelling,
    merge,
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
    "Isolation",
    "Match",
    "Matches",
    "NotFoundError",
    "NotableSoup",
    "Object",
    "Output",
    "PartialCensus",
    "Pattern",
    "Picture",
    "PlacedCatalyst",
    "PlacedObject",
    "Progress",
    "Rect",
    "Rule",
    "RuleSurvey",
    "Run",
    "Sample",
    "Ships",
    "Simulation",
    "Solution",
    "SoupCensus",
    "SoupFates",
    "Spelling",
    "Stopped",
    "__version__",
    "advance_all",
    "builtins",
    "census_all",
    "collide",
    "load",
    "merge",
    "sample_rules",
    "search_catalysts",
    "search_complete",
    "search_oscillator",
    "search_parent",
    "search_rules",
    "search_ship",
    "search_still_life",
    "soup_search",
    "try_placings",
]

# Tracebacks, help() and saved pickles then name each class as users do, whichever file it is in.
for _name in __all__:
    if isinstance(globals()[_name], type) and globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
