from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, TypedDict, Unpack, final, overload

import numpy
from numpy.typing import ArrayLike, NDArray

from ._picture import Picture
from ._results import (
    Census,
    Collisions,
    Comparison,
    Diff,
    Findings,
    Formula,
    Identity,
    Inventory,
    Isolation,
    Matches,
    Progress,
    RuleSurvey,
    Run,
    SoupCensus,
)

__all__ = [
    "ORIENTATIONS",
    "Pattern",
    "Rect",
    "Rule",
    "Simulation",
    "__version__",
    "_merge_censuses",
    "_merge_findings",
    "_read_census",
    "_read_findings",
    "_unpickle",
    "advance_all",
    "builtins",
    "census_all",
    "collide",
    "load",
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
__version__: str
ORIENTATIONS: tuple[str, ...]

_Count: TypeAlias = SupportsIndex | float | str
_Path: TypeAlias = str | PathLike[str]
_Placing: TypeAlias = str | Iterable[SupportsIndex]
_Rule: TypeAlias = Rule | _Path
_Window: TypeAlias = Rect | Sequence[SupportsIndex] | str

class _Limits(TypedDict, total=False):
    timeout: float | None
    progress: Callable[[Progress], object] | None

class _Resources(TypedDict, total=False):
    threads: int | None
    memory: int | str | None

class _Engine(_Resources, total=False):
    backend: str | None

class _Analysis(_Resources, _Limits): ...
class _Work(_Engine, _Limits): ...

class _RulePlaces(TypedDict, total=False):
    rule_folders: Sequence[_Path] | _Path | None

class _Reading(_RulePlaces, _Analysis, total=False):
    all_states: bool
    grid: tuple[int, int] | None
    edges: str | None
    window: _Window | None
    threshold: float | None
    dither: bool
    image_size: tuple[int, int] | None

class _Loading(_Reading, total=False):
    density: float | None
    seed: int | None
    symmetry: str | None

class _Checkpoints(TypedDict, total=False):
    checkpoint: _Path | None
    checkpoint_every: float | None

class _Running(_Work, _Checkpoints, total=False):
    to: _Count | None
    until: str | Pattern | None
    every: _Count | None
    samples: int | None
    window: _Window | None
    plot: _Path | None
    log: bool
    theme: str | None

class _Comparing(_Analysis, total=False):
    backends: Sequence[str] | None
    budget: float | None
    window: _Window | None

class _Later(_Work, total=False):
    generations: _Count | None
    window: _Window | None

class _Finding(_Later, total=False):
    exact: bool
    touching: bool

class _Replacing(_Finding, total=False):
    rigid: bool

class _Diffing(_Analysis, total=False):
    up_to: str | None
    coloured: bool

class _Drawing(_Later, total=False):
    to: _Count | None
    without_ships: bool
    size: tuple[int, int] | None
    cell_size: int | None
    theme: str | None
    grid_lines: bool
    icons: bool
    counter: bool
    age: int | None
    frames: int | None
    every: _Count | None
    delay: float | None

class _Identifying(_Analysis, total=False):
    period: int | None

class _Colliding(_Analysis, total=False):
    makes: Pattern | Iterable[Pattern] | None
    clean: bool
    delay: int | None
    slow: int | None
    shard: str | None

class _Isolating(_Analysis, total=False):
    lead: int | None
    generations: _Count | None

class _AnySearch(_Analysis, _Checkpoints, total=False):
    max_population: _Count | None
    first: bool
    all: bool
    count: bool
    smallest: bool
    seed: int | None
    shard: str | None

class _Search(_AnySearch, total=False):
    rule: _Rule | None

class _CatalystSearch(_AnySearch, total=False):
    catalysts: Pattern | Iterable[Pattern] | None
    most: int | None
    generations: int | None
    recovery: int | None
    transparent: int | None
    first_contact: int | None
    area: _Window | None
    symmetry: str | None
    makes: Pattern | Literal["self"] | None
    thorough: bool
    clean: bool

class _RuleRange(TypedDict, total=False):
    min_rule: _Rule | None
    max_rule: _Rule | None
    totalistic: bool

class _Sampling(_RuleRange, total=False):
    seed: int | None

class _RuleSearch(_AnySearch, _RuleRange, total=False):
    kind: str | None
    becomes: Pattern | None
    generations: int | None
    period: int | None
    speed: str | None

class _BoxSearch(_Search, total=False):
    size: tuple[int, int] | None
    symmetry: str | None

class _OscillatorSearch(_BoxSearch, total=False):
    glide: bool

class _ShipSearch(_OscillatorSearch, total=False):
    width: int | None
    period: int | None

class _StillLifeSearch(_BoxSearch, total=False):
    pseudo: bool

class _ParentSearch(_Search, total=False):
    margin: int | None

class _Completing(_ParentSearch, total=False):
    unknown: Pattern | None
    period: int | None
    speed: str | None

class _Censuses(_Analysis, _Checkpoints, total=False):
    shard: str | None

class _Soups(_Censuses, total=False):
    seed: str | None
    symmetry: str | None
    density: float | None
    rule: _Rule | None

@final
class Rect:
    def __new__(
        cls, x_min: SupportsIndex, y_min: SupportsIndex, width: SupportsIndex, height: SupportsIndex
    ) -> Self: ...
    @property
    def x_min(self) -> int: ...
    @property
    def y_min(self) -> int: ...
    @property
    def x_max(self) -> int: ...
    @property
    def y_max(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def union(self, other: _Window) -> Rect: ...
    def to_dict(self) -> dict[str, int]: ...
    def __iter__(self) -> Iterator[int]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Rule:
    def __new__(cls, text: _Path | None = None, **options: Unpack[_RulePlaces]) -> Self: ...
    @property
    def states(self) -> int: ...
    @property
    def births(self) -> list[int] | None: ...
    @property
    def survivals(self) -> list[int] | None: ...
    @property
    def transitions(self) -> tuple[frozenset[str], frozenset[str]] | None: ...
    @staticmethod
    def from_transitions(births: Iterable[str | int], survivals: Iterable[str | int]) -> Rule: ...
    def survey(self, **options: Unpack[_Analysis]) -> RuleSurvey: ...
    @property
    def has_b0(self) -> bool: ...
    @property
    def is_isotropic(self) -> bool: ...
    @property
    def grid(self) -> str | None: ...
    @property
    def grid_rect(self) -> Rect | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Pattern:
    def __new__(
        cls, text: str | bytes | None = None, rule: _Rule | None = None, **options: Unpack[_Reading]
    ) -> Self: ...
    @staticmethod
    def from_cells(cells: Iterable[Iterable[SupportsIndex]], rule: _Rule | None = None) -> Pattern: ...
    @staticmethod
    def from_numpy(array: ArrayLike, rule: _Rule | None = None) -> Pattern: ...
    @property
    def population(self) -> int: ...
    @property
    def generation(self) -> int: ...
    @property
    def bounding_box(self) -> Rect | None: ...
    @property
    def rule(self) -> Rule: ...
    @property
    def state_counts(self) -> dict[int, int]: ...
    @property
    def background_is_alive(self) -> bool: ...
    @property
    def name(self) -> str | None: ...
    @property
    def comments(self) -> list[str]: ...
    @property
    def seed(self) -> int | None: ...
    @property
    def apgcode(self) -> str | None: ...
    def key(self) -> bytes: ...
    def symmetric_key(self) -> bytes: ...
    def cells(self) -> Iterator[tuple[int, int]]: ...
    def states(self) -> Iterator[tuple[int, int, int]]: ...
    def to_numpy(self, window: _Window | None = None) -> NDArray[numpy.uint8]: ...
    def to_rle(self) -> str: ...
    def to_text(self, format: str) -> str: ...
    def to_dict(self) -> dict[str, Any]: ...
    def save(self, path: _Path, format: str | None = None) -> None: ...
    def shifted(self, dx: SupportsIndex, dy: SupportsIndex) -> Pattern: ...
    def oriented(self, orientation: str) -> Pattern: ...
    def placed(self, placing: _Placing, **options: Unpack[_Work]) -> Pattern: ...
    def cropped(self, window: _Window) -> Pattern: ...
    def with_rule(self, rule: _Rule) -> Pattern: ...
    def with_generation(self, generation: _Count) -> Pattern: ...
    def with_state(self, x: SupportsIndex, y: SupportsIndex, state: SupportsIndex) -> Pattern: ...
    def advanced(self, generations: _Count, **options: Unpack[_Work]) -> Pattern: ...
    def run(self, generations: _Count | None = None, **options: Unpack[_Running]) -> Run: ...
    def compare(self, generations: _Count, **options: Unpack[_Comparing]) -> Comparison: ...
    def identify(self, **options: Unpack[_Identifying]) -> Identity: ...
    def census(self, **options: Unpack[_Analysis]) -> Census: ...
    def formula(self, **options: Unpack[_Analysis]) -> Formula: ...
    def objects(self, **options: Unpack[_Later]) -> Inventory: ...
    def find(self, needle: Pattern, **options: Unpack[_Finding]) -> Matches: ...
    def isolate(self, object: Pattern, **options: Unpack[_Isolating]) -> Isolation | None: ...
    def count(self, needle: Pattern, **options: Unpack[_Finding]) -> int: ...
    def replace(self, needle: Pattern, replacement: Pattern, **options: Unpack[_Replacing]) -> Pattern: ...
    def envelope(self, generations: _Count, **options: Unpack[_Analysis]) -> Pattern: ...
    def diff(self, other: Pattern, **options: Unpack[_Diffing]) -> Diff: ...
    def render(self, path: _Path, **options: Unpack[_Drawing]) -> None: ...
    def picture(self, format: Literal["png", "svg", "gif"] = "png", **options: Unpack[_Drawing]) -> Picture: ...
    def _repr_png_(self) -> bytes: ...
    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex], /) -> int: ...
    @overload
    def __getitem__(self, key: _Count, /) -> Pattern: ...
    def __contains__(self, key: tuple[SupportsIndex, SupportsIndex], /) -> bool: ...
    def __iter__(self) -> Iterator[tuple[int, int]]: ...
    def __bool__(self) -> bool: ...
    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __ror__(self, other: Pattern, /) -> Pattern: ...
    def __rand__(self, other: Pattern, /) -> Pattern: ...
    def __rxor__(self, other: Pattern, /) -> Pattern: ...
    def __rsub__(self, other: Pattern, /) -> Pattern: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Simulation:
    def __new__(cls, pattern: Pattern, **options: Unpack[_Engine]) -> Self: ...
    def advance(self, generations: _Count, **options: Unpack[_Limits]) -> None: ...
    def advance_to(self, generation: _Count, **options: Unpack[_Limits]) -> None: ...
    def load(self, pattern: Pattern) -> None: ...
    @property
    def generation(self) -> int: ...
    @property
    def population(self) -> int: ...
    @property
    def bounding_box(self) -> Rect | None: ...
    @property
    def backend(self) -> str: ...
    @property
    def pattern(self) -> Pattern: ...

def load(source: _Path, rule: _Rule | None = None, **options: Unpack[_Loading]) -> Pattern: ...
def builtins() -> list[str]: ...
def advance_all(patterns: Iterable[Pattern], generations: _Count, **options: Unpack[_Work]) -> list[Pattern]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["population"] = ...,
    **options: Unpack[_Work],
) -> list[int]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["bounding_box"],
    **options: Unpack[_Work],
) -> list[Rect | None]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["key", "symmetric_key"],
    **options: Unpack[_Work],
) -> list[bytes]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["apgcode"],
    **options: Unpack[_Work],
) -> list[str | None]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["census"],
    **options: Unpack[_Work],
) -> list[Census]: ...
@overload
def try_placings(
    fixed: Pattern,
    moving: Pattern,
    placings: Iterable[_Placing],
    generations: _Count | None = None,
    *,
    ask: Literal["pattern"],
    **options: Unpack[_Work],
) -> list[Pattern]: ...
def collide(ship: Pattern, other: Pattern, *more: Pattern, **options: Unpack[_Colliding]) -> Collisions: ...
def soup_search(count: _Count, **options: Unpack[_Soups]) -> SoupCensus: ...
def census_all(patterns: Iterable[Pattern], **options: Unpack[_Censuses]) -> SoupCensus: ...
def sample_rules(count: _Count, **options: Unpack[_Sampling]) -> list[Rule]: ...
def search_catalysts(pattern: Pattern, **options: Unpack[_CatalystSearch]) -> Findings: ...
def search_rules(pattern: Pattern, **options: Unpack[_RuleSearch]) -> Findings: ...
def search_ship(speed: str, **options: Unpack[_ShipSearch]) -> Findings: ...
def search_oscillator(period: _Count, **options: Unpack[_OscillatorSearch]) -> Findings: ...
def search_still_life(cells: _Count | None = None, **options: Unpack[_StillLifeSearch]) -> Findings: ...
def search_parent(
    pattern: Pattern, generations: _Count | None = None, **options: Unpack[_ParentSearch]
) -> Findings: ...
def search_complete(drawing: Pattern | str, **options: Unpack[_Completing]) -> Findings: ...
def _read_findings(json: bytes) -> Findings: ...
def _merge_findings(texts: Sequence[str]) -> Findings: ...
def _read_census(json: bytes) -> SoupCensus: ...
def _merge_censuses(texts: Sequence[str]) -> SoupCensus: ...
def _unpickle(
    cells: str, file: tuple[str, str | None, str | None, int | None] | None, counts_marks: bool = True
) -> Pattern: ...
