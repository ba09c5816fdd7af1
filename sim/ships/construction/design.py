"""A ship's design, as its designer states it. Ids name rows of the construction tables.

The bounds here only keep junk out. A design within them may still be illegal, and
`calculator.work_out` says why.
"""

from typing import Annotated

from msgspec import Meta, Struct

type Id = Annotated[str, Meta(min_length=1, max_length=40)]
type Ids = Annotated[tuple[Id, ...], Meta(max_length=20)]
type Count = Annotated[int, Meta(ge=1, le=5000)]
type Counts = Annotated[dict[Id, Count], Meta(max_length=50)]
type Few = Annotated[int, Meta(ge=1, le=100)]
type Rounds = Annotated[int, Meta(ge=1, le=200_000)]
type Tons = Annotated[int, Meta(ge=1, le=5000)]


class _Entry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of a design's structs. It makes a misspelt key an error, so no part is lost."""


class Armor(_Entry, frozen=True):
    id: Id
    points: Few


class Fuel(_Entry, frozen=True, kw_only=True):
    """The tanks hold `jumps` Jumps of `jump_number` and run the plant for `power_weeks`."""

    jump_number: Annotated[int, Meta(ge=0, le=6)] = 0
    jumps: Annotated[int, Meta(ge=0, le=10)] = 0
    power_weeks: Annotated[int, Meta(ge=0, le=520)]


class Mounts(_Entry, frozen=True):
    """A group of `count` identical mounts, each holding all of `weapons`."""

    id: Id
    count: Few = 1
    weapons: Ids = ()


class ScaledComponents(_Entry, frozen=True):
    """A group of `count` identical components, each built for a craft of `basis_tons`.

    Those sized by the hull ignore `basis_tons`, and a launch tube is never built for less
    than the largest craft carried.
    """

    id: Id
    count: Few = 1
    basis_tons: Annotated[int, Meta(ge=0, le=5000)] = 0


class CarriedCraft(_Entry, frozen=True):
    """A group of identical craft. `unit_price_cr` is the price of one, after its own discount."""

    id: Id
    hull_tons: Tons
    unit_price_cr: Annotated[int, Meta(ge=0, le=10**11)]
    count: Few = 1


class Design(_Entry, frozen=True, kw_only=True):
    """The design of a ship or small craft. A part that is left out is not fitted."""

    tl: Annotated[int, Meta(ge=0, le=20)]
    hull_tons: Tons
    configuration: Id
    standard_design: bool = False
    armor: Armor | None = None
    hull_options: Ids = ()
    jump_drive: Id | None = None
    maneuver_drive: Id | None = None
    power_plant: Id
    fuel: Fuel
    controls: Id | None = None
    """A small craft's cockpit or cabin. A ship gets the bridge its hull calls for."""
    computer: Id
    computer_options: Ids = ()
    software: Counts = {}
    """The level of each program."""
    electronics: Id = "standard"
    accommodation: Counts = {}
    components: Counts = {}
    scaled_components: Annotated[tuple[ScaledComponents, ...], Meta(max_length=50)] = ()
    hangars: Counts = {}
    carried_craft: Annotated[tuple[CarriedCraft, ...], Meta(max_length=50)] = ()
    mounts: Annotated[tuple[Mounts, ...], Meta(max_length=50)] = ()
    bays: Annotated[dict[Id, Few], Meta(max_length=50)] = {}
    """The number of each kind of bay or barbette."""
    screens: Counts = {}
    ammunition_rounds: Annotated[dict[Id, Rounds], Meta(max_length=50)] = {}
    crew: Counts | None = None
    """The number of positions in each role, or None for the minimum crew."""
