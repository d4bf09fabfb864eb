"""The results of runs, analyses and searches. Each is immutable, and can be pickled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, Literal, TypeVar, overload

from . import _native
from ._native import Pattern, Rect, Rule
from ._record import BESIDE, IF_ANY, Record

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    """How far a long call has come.

    Attributes:
        reached: the last generation that was completed, or the number of soups, collisions or patterns.
        share: an estimate of the share done, from 0 to 1.
        stage: in work of several stages, the one under way.
    """

    reached: int
    share: float
    stage: str | None


class _Listing(Generic[Item]):
    """A mixin that lets a result be counted, indexed and iterated as the list that it holds."""

    def _items(self) -> tuple[Item, ...]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._items())

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, index: int | slice) -> Item | tuple[Item, ...]:
        return self._items()[index]


@dataclass(frozen=True, kw_only=True)
class _About(Record):
    source: str | None = field(metadata={"key": "pattern"})
    rule: Rule
    seed: int | None = field(default=None, repr=False, metadata=IF_ANY)


@dataclass(frozen=True, kw_only=True)
class Sample(Record):
    """A pattern's figures at one generation.

    Attributes:
        states: under a rule with more than two states, the number of cells in each state that occurs.
        background: under a B0 rule, whether empty space is "dead" or "alive".
        live_cells: under a B0 rule on a finite grid, how many cells are truly alive.
    """

    generation: int
    population: int
    states: dict[int, int] | None = field(default=None, hash=False, metadata=IF_ANY)
    background: Literal["dead", "alive"] | None = field(default=None, metadata=IF_ANY)
    live_cells: int | None = field(default=None, metadata=IF_ANY)
    bounding_box: Rect | None


@dataclass(frozen=True, kw_only=True)
class Info(Sample, _About):
    format: str | None
    name: str | None
    comments: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Run(Sample, _About):
    """The result of `Pattern.run`: the state at the generation where it ended.

    Attributes:
        met: whether the condition `until` holds, if there was one.
        pattern: the whole pattern at that generation.
        samples: the samples that were asked for. The last is always the final generation.
        growth_exponent: from the late samples, an estimate of k in population ~ generation ** k.
    """

    backend: str
    complete: bool
    seconds: float
    met: bool | None = field(default=None, metadata=IF_ANY)
    pattern: Pattern = field(repr=False, metadata=BESIDE)
    samples: tuple[Sample, ...] = field(repr=False, metadata=BESIDE)
    growth_exponent: float | None = field(repr=False, metadata=BESIDE)


@dataclass(frozen=True, kw_only=True)
class BackendRun(_About):
    """How far one backend came in a comparison.

    Attributes:
        checked_generation: the generation at which its cells were compared with another backend's, if they were.
        skipped: why it could not run, if it could not. Its figures are then None.
    """

    backend: str
    generation: int | None = field(default=None, metadata=IF_ANY)
    population: int | None = field(default=None, metadata=IF_ANY)
    states: dict[int, int] | None = field(default=None, hash=False, metadata=IF_ANY)
    background: Literal["dead", "alive"] | None = field(default=None, metadata=IF_ANY)
    live_cells: int | None = field(default=None, metadata=IF_ANY)
    bounding_box: Rect | None = None
    complete: bool | None = field(default=None, metadata=IF_ANY)
    seconds: float | None = field(default=None, metadata=IF_ANY)
    generations_per_second: float | None = field(default=None, metadata=IF_ANY)
    checked_generation: int | None = None
    skipped: str | None = field(default=None, metadata=IF_ANY)


@dataclass(frozen=True, kw_only=True)
class Comparison(Record):
    """What `Pattern.compare` found.

    Attributes:
        agree: whether the backends gave the same cells, or None if nothing was compared.
        difference: a cell and generation at which two backends differ, which would be a bug in this package.
    """

    agree: bool | None
    backends: tuple[BackendRun, ...]
    difference: str | None = field(repr=False, metadata=BESIDE)


@dataclass(frozen=True, kw_only=True)
class Object(Record):
    """One kind of object in a census.

    Attributes:
        apgcode: its code, as Catagolue has it. `load` takes that.
        name: its common name, if it is a well-known object of Life.
        samples: in a soup search, the seeds of the first few soups that make it.
    """

    apgcode: str
    name: str | None
    count: int
    samples: tuple[str, ...] | None = field(default=None, metadata=IF_ANY)


@dataclass(frozen=True, kw_only=True)
class Ships(Object):
    """The escaping ships of one kind that go in one `direction`, such as "NE". North is up.

    Attributes:
        placings: what puts the apgcode where each ship would be at the start, had it always flown.
    """

    direction: str
    placings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Counted(Record):
    listing: tuple[Object, ...] = field(metadata={"key": "objects"})

    @property
    def objects(self) -> dict[str, int]:
        """How many there are of each apgcode, the most common first. `listing` has their names too."""
        return {kind.apgcode: kind.count for kind in self.listing}


@dataclass(frozen=True, kw_only=True)
class Identity(_About):
    """What `Pattern.identify` found. A field is None where it does not apply.

    Attributes:
        since: the generation from which the kind holds.
        period, dx, dy: the least period, and how far the pattern moves in one period.
        mod: the fewest generations after which the pattern recurs, allowing a move, a turn or a reflection.
        heat: the mean number of cells that change in a generation.
        proved: whether the kind is certain. Growth rests on evidence up to the generation `checked_to`.
        start: the generation that the pattern was given at.
        bounding_box: the box that holds all phases.
        min_rule, max_rule: it has the same phases under any isotropic rule between the two.
        emits: the objects that a gun, a puffer or a rake adds in each period.
        leading: for growth, the leading coefficient of the population's formula.
        no_period_up_to: if the kind is unknown, the pattern as given has no period up to this one.
    """

    kind: Literal[
        "still_life", "oscillator", "spaceship", "linear_growth", "quadratic_growth", "dies", "settles", "unknown"
    ]
    since: int | None
    period: int | None
    dx: int | None
    dy: int | None
    mod: int | None
    speed: str | None
    apgcode: str | None
    name: str | None
    heat: float | None
    volatility: float | None
    population_period: int | None
    proved: bool
    checked_to: int | None
    start: int
    min_population: int | None
    max_population: int | None
    bounding_box: Rect | None
    rotor: int | None
    stator: int | None
    strict_volatility: float | None
    symmetry: str | None
    min_rule: str | None
    max_rule: str | None
    emits: tuple[Object, ...] | None
    leading: Fraction | None
    no_period_up_to: int | None = field(default=None, metadata=IF_ANY)


@dataclass(frozen=True, kw_only=True)
class PartialCensus(_Counted):
    """The settled objects (ash) so far of a pattern that is still active. Later generations may change any of it.

    Attributes:
        active_population: the number of cells that are in none of the objects.
        period, emits: for linear growth, the objects that are added in each period from then on.
    """

    generation: int
    active_population: int
    period: int | None
    emits: tuple[Object, ...] | None


@dataclass(frozen=True, kw_only=True)
class Census(_Counted, _About):
    """What `Pattern.census` found. Only a pattern whose `kind` is "settles" or "dies" has a lifespan and objects.

    Attributes:
        lifespan: the number of generations from the start until only the final objects remain.
        population: the population then, ships included.
        ships: the spaceships that escape, by kind and direction.
        bounding_box: the box that holds everything except the ships.
        proved: whether the kind is certain. Growth rests on evidence up to the generation `checked_to`.
        partial: what could be told of a pattern that has not settled.
    """

    kind: Literal["settles", "dies", "linear_growth", "quadratic_growth", "unknown"]
    lifespan: int | None
    population: int | None
    ships: tuple[Ships, ...]
    bounding_box: Rect | None
    proved: bool
    checked_to: int | None
    complete: bool
    start: int
    partial: PartialCensus | None


@dataclass(frozen=True, kw_only=True)
class Formula(_About):
    """What `Pattern.formula` found. It rests on evidence, and is never proved. If nothing fits, `degree` is None.

    Attributes:
        since: the first generation that it holds for.
        polynomials: for each value of the generation modulo the period, the coefficients from the constant term up.
        checked_to: the furthest generation that it has been confirmed at.
        every_generation_to: the formula has been checked at every generation up to this one.
    """

    degree: int | None
    period: int | None
    since: int | None
    leading: Fraction | None
    no_period_up_to: int | None = field(default=None, metadata=IF_ANY)
    polynomials: tuple[tuple[Fraction, ...], ...]
    checked_to: int
    every_generation_to: int | None


@dataclass(frozen=True, kw_only=True)
class Match(Record):
    """A copy of the needle: advanced by `phase`, turned by `orientation`, and with its top-left corner at (x, y)."""

    x: int
    y: int
    orientation: str
    phase: int

    @property
    def placing(self) -> str:
        """The phase, orientation and position as a string that `Pattern.placed` accepts."""
        return f"gen{self.phase},{self.orientation},{self.x},{self.y}"


@dataclass(frozen=True, kw_only=True)
class Matches(_About, _Listing[Match]):
    """What `Pattern.find` found. It can be counted, indexed and iterated as its `matches`, which are in reading order.

    Attributes:
        generation: the generation that was searched.
        phases: the number of phases that the needle has.
    """

    generation: int
    phases: int
    count: int
    matches: tuple[Match, ...]

    def _items(self) -> tuple[Match, ...]:
        return self.matches


@dataclass(frozen=True, kw_only=True)
class PlacedObject(Record):
    """An object and its position. A cluster of cells that is not periodic has the apgcode "active".

    Attributes:
        x, y: the top-left corner of its box.
        orientation, phase: how to turn and advance the pattern of its apgcode to get this object, as in a `Match`.
    """

    apgcode: str
    name: str | None
    x: int
    y: int
    orientation: str | None
    phase: int | None
    width: int
    height: int
    population: int

    @property
    def placing(self) -> str | None:
        """The string for which `load(apgcode, rule).placed(placing)` is this object, or None without an orientation."""
        if self.orientation is None or self.phase is None:
            return None
        return Match(x=self.x, y=self.y, orientation=self.orientation, phase=self.phase).placing


@dataclass(frozen=True, kw_only=True)
class Inventory(_About, _Listing[PlacedObject]):
    """What `Pattern.objects` found. It can be counted, indexed and iterated as its `objects`.

    Each cell of the pattern belongs to exactly one object.
    """

    generation: int
    objects: tuple[PlacedObject, ...]

    def _items(self) -> tuple[PlacedObject, ...]:
        return self.objects


@dataclass(frozen=True, kw_only=True)
class Diff(Record):
    """What `Pattern.diff` found. A Diff is truthy if the patterns differ.

    Attributes:
        only_in_first, only_in_second: the number of cells that only that pattern has.
        placing: if they are the same, what `Pattern.placed` takes to turn the first into the second.
        only_marks_differ: whether they have the same live cells, and differ only in History or Super marks.
        difference: the cells in which they differ.
    """

    first: str | None
    second: str | None
    same: bool
    only_in_first: int
    only_in_second: int
    placing: str | None
    only_marks_differ: bool = False
    difference: Pattern = field(repr=False, metadata=BESIDE)

    def __bool__(self) -> bool:
        return not self.same


@dataclass(frozen=True, kw_only=True)
class Collision(_Counted):
    """One way for objects to meet, and the `objects` that it leaves.

    Attributes:
        pattern, rle: the objects shortly before they meet, as a Pattern and as RLE.
        placing: what `Pattern.placed` takes to put the second in its place beside the first.
        further_placings: the same for each further object, or for each further ship of a slow salvo.
        lifespan: the generations until the collision settles, or None if it was given up before that.
    """

    rle: str
    placing: str
    further_placings: tuple[str, ...] = ()
    lifespan: int | None
    pattern: Pattern = field(repr=False, metadata=BESIDE)


@dataclass(frozen=True, kw_only=True)
class Collisions(_About, _Listing[Collision]):
    """What `collide` found. It can be counted, indexed and iterated as its `collisions`, with the fewest objects first.

    Attributes:
        ways: the number of collisions, before filtering by `makes`. Mirror images count once.
        tried, unsettled: how many were run, and how many of those were given up.
        delay: with three objects or more, the most generations by which the last arrives after the first meeting.
        stamp_collection: all the collisions side by side.
    """

    other: str | None
    ways: int
    tried: int
    unsettled: int
    complete: bool
    delay: int | None = field(default=None, metadata=IF_ANY)
    collisions: tuple[Collision, ...]
    stamp_collection: Pattern = field(repr=False, metadata=BESIDE)

    def _items(self) -> tuple[Collision, ...]:
        return self.collisions


@dataclass(frozen=True, kw_only=True)
class Isolation(_About):
    """What `Pattern.isolate` found: the `pattern` of some cells of one `generation`, where they lie.

    Attributes:
        appears, placing: the first generation in which the object is there, and what puts it in its place.
    """

    generation: int
    population: int
    rle: str
    appears: int
    placing: str
    pattern: Pattern = field(repr=False, metadata=BESIDE)


@dataclass(frozen=True, kw_only=True)
class Spelling(Record):
    """A rule in one `notation`: "B/S", "S/B", "Catagolue", "HROT" or "MAP"."""

    notation: str
    text: str


@dataclass(frozen=True, kw_only=True)
class SoupFates(Record):
    """How many soups met each fate."""

    dies: int
    settles: int
    chaotic: int
    explodes: int


@dataclass(frozen=True, kw_only=True)
class RuleSurvey(Record):
    """What `Rule.survey` found. The `fate` rests on the evidence of 16 `soups`."""

    rule: Rule
    names: tuple[str, ...]
    spellings: tuple[Spelling, ...]
    states: int
    births: tuple[str, ...] | None
    survivals: tuple[str, ...] | None
    fate: Literal["dies", "settles", "chaotic", "explodes"]
    soups: SoupFates


@dataclass(frozen=True, kw_only=True)
class NotableSoup(Record):
    """A soup with the lifespan and the final population that its census has."""

    seed: str
    lifespan: int
    population: int


@dataclass(frozen=True, kw_only=True)
class GrowingSoup(Record):
    """A gun, a puffer or a replicator, by its code and the seed of the soup that makes it."""

    seed: str
    apgcode: str


@dataclass(frozen=True, kw_only=True)
class SoupCensus(_Counted):
    """What `soup_search` found. `load("soup:" + seed, symmetry=...)` gives any of its soups.

    Attributes:
        seed: what every soup's seed starts with.
        count, soups: the number of soups in the whole search, and of those that were finished.
        unsettled: the seeds of the soups that did not settle. Their objects are not counted.
        growing, out_of_memory: those among them that grow linearly, and those that did not fit the memory.
        left: the ranges of its shard that a stopped search has yet to run.
        version: the version of the JSON format, which says how the soups were made.
        density: the chance that a cell lives, unless that is a half.
        longest_lived, largest: the three leading soups by lifespan and by final population.
    """

    rule: Rule
    symmetry: str
    seed: str
    count: int
    shards: tuple[str, ...]
    complete: bool
    soups: int
    unsettled: tuple[str, ...]
    growing: tuple[GrowingSoup, ...]
    out_of_memory: tuple[str, ...] | None = field(default=None, metadata=IF_ANY)
    left: tuple[tuple[int, ...], ...] | None = field(default=None, metadata=IF_ANY)
    version: int = 2
    density: float | None = field(default=None, metadata=IF_ANY)
    longest_lived: tuple[NotableSoup, ...] | None = field(default=None, metadata=IF_ANY)
    largest: tuple[NotableSoup, ...] | None = field(default=None, metadata=IF_ANY)
    _json: str = field(repr=False, metadata=BESIDE)

    def to_json(self) -> str:
        """Returns what `life soup --json` prints, which `life merge` and every later release read."""
        return self._json

    @staticmethod
    def from_json(text: str | bytes) -> "SoupCensus":
        """Reads what `to_json` or `life soup --json` wrote. Several in a row are merged."""
        return _native._read_census(_as_bytes(text))


@dataclass(frozen=True, kw_only=True)
class PlacedCatalyst(Record):
    """A catalyst, which is `load(apgcode, rule).placed(placing)`, and the generation in which it is `hit`."""

    apgcode: str
    name: str | None
    placing: str
    hit: int


@dataclass(frozen=True, kw_only=True)
class Output(Record):
    """What a reaction makes: the RLE of the `object`, when it appears, and what puts it in its place."""

    object: str
    generation: int
    placing: str


@dataclass(frozen=True, kw_only=True)
class Solution(Record):
    """A pattern that a search found, and that an ordinary engine has run.

    Attributes:
        pattern: a parent or a completion where it belongs, or else the smallest phase with its corner at (0, 0).
        rle, x, y: the same cells as one line of RLE, and their top-left corner.
        catalysts, recovered, output: for catalysts, those, the generation by which all have rested for 8, and the product.
        ships, repeat_time: for a clean reaction, what flies away, and how soon a second input can follow the first.
        min_rule, max_rule, totalistic, count: for rules, a range of them and their number.
        period, speed: what the pattern does under those rules.
    """

    rle: str
    apgcode: str | None
    name: str | None
    population: int
    x: int
    y: int
    catalysts: tuple[PlacedCatalyst, ...] | None = field(default=None, metadata=IF_ANY)
    recovered: int | None = field(default=None, metadata=IF_ANY)
    output: Output | None = field(default=None, metadata=IF_ANY)
    ships: tuple[Ships, ...] | None = field(default=None, metadata=IF_ANY)
    repeat_time: int | None = field(default=None, metadata=IF_ANY)
    min_rule: str | None = field(default=None, metadata=IF_ANY)
    max_rule: str | None = field(default=None, metadata=IF_ANY)
    totalistic: bool | None = field(default=None, metadata=IF_ANY)
    count: int | None = field(default=None, metadata=IF_ANY)
    period: int | None = field(default=None, metadata=IF_ANY)
    speed: str | None = field(default=None, metadata=IF_ANY)
    pattern: Pattern = field(repr=False, metadata=BESIDE)


@dataclass(frozen=True, kw_only=True)
class Findings(Record, _Listing[Solution]):
    """What a `search_` function found. It can be indexed and iterated as its `results`, which come smallest first.

    Attributes:
        outcome: "found", or "none" if the space is proved to hold nothing. A limit raises `Stopped`, whose `result` says
            "stopped", as a merge that lacks shards does.
        space: a sentence that says what was searched, and which results count as the same.
        proved: for a parent, that there is none of any size. Otherwise, that the whole space was covered.
        ruled_out: the narrower space that a stopped search has proved to hold nothing.
        partial: the RLE of the longest front of a ship, if a search by width found no whole one.
        stamp_collection: all the results side by side.
    """

    outcome: str
    space: str
    rule: Rule
    count: int
    proved: bool
    results: tuple[Solution, ...]
    ruled_out: str | None
    partial: str | None
    shards: tuple[str, ...]
    version: int
    stamp_collection: Pattern = field(repr=False, metadata=BESIDE)
    _json: str = field(repr=False, metadata=BESIDE)

    def _items(self) -> tuple[Solution, ...]:
        return self.results

    def __bool__(self) -> bool:
        """Whether anything was found, even if it was only counted."""
        return self.count > 0

    def to_json(self) -> str:
        """Returns what `life search --checkpoint` saves, which `life merge` and every later release read."""
        return self._json

    @staticmethod
    def from_json(text: str | bytes) -> "Findings":
        """Reads what `to_json` or `life search --json` wrote. Several in a row are merged."""
        return _native._read_findings(_as_bytes(text))


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else bytes(memoryview(text))


@overload
def merge(parts: Iterable[SoupCensus]) -> SoupCensus: ...
@overload
def merge(parts: Iterable[Findings]) -> Findings: ...
def merge(parts: Iterable[SoupCensus] | Iterable[Findings]) -> SoupCensus | Findings:
    """Adds up the shards of a search. With all of them, the sum equals the search run in one piece."""
    shards: list[SoupCensus | Findings] = list(parts)
    if all(isinstance(part, SoupCensus) for part in shards):
        return _native._merge_censuses([part.to_json() for part in shards])
    if all(isinstance(part, Findings) for part in shards):
        return _native._merge_findings([part.to_json() for part in shards])
    raise TypeError("merge takes SoupCensus objects, or else Findings; the from_json of each reads one")
