"""Changing a design one choice at a time. The result may be illegal: `work_out` says why."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from sim.core.facts import Refusal
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons
from sim.ships.catalogue import ShipLine, all_ships, catalogue_ship
from sim.ships.construction import crew, parts
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design

_NONE = "none"
_LETTERS = [_NONE, *parts.JUMP_DRIVES]
_ALL_LETTERS = [*_LETTERS, *parts.size_class(10).power_plants]
_FUEL = {"jump_number": range(7), "jumps": range(11), "power_weeks": range(521)}
SETTINGS: dict[str, Sequence[str]] = {
    "tl": [str(level) for level in range(7, 16)],
    "hull_tons": list(parts.HULLS),
    "configuration": list(parts.CONFIGURATIONS),
    "jump_drive": _LETTERS,
    "maneuver_drive": _ALL_LETTERS,
    "power_plant": _ALL_LETTERS[1:],
    "computer": list(parts.COMPUTERS),
    "electronics": list(parts.ELECTRONICS),
    "controls": [_NONE, *parts.CONTROLS],
    **{name: [str(number) for number in numbers] for name, numbers in _FUEL.items()},
}
"""The settings that have one value in a design, and the values that each may take."""


class BeyondDrafting(Refusal):
    detail: str


class OtherSizeClass(Refusal):
    """Ships and small craft share no drives, so neither can be redrawn as the other."""


class NoSuchMount(Refusal):
    mounts: int


class Fitting(Struct, frozen=True):
    """A part that a design can have a number of. `group` is the design's field that holds it."""

    id: str
    group: str
    millitons: Millitons | None = None
    """The size of one, or None if it depends on the design. The same goes for `price`."""
    price: Credits | None = None
    min_tl: int = 0


def _priced(group: str, table: parts.Table[Any]) -> list[Fitting]:
    return [
        Fitting(part.id, group, int(part.tons * MILLITONS_PER_TON), part.price_cr, part.min_tl)
        for part in table.values()
    ]


@cache
def fittings() -> dict[str, Fitting]:
    craft = [each for each in all_ships() if each.line is ShipLine.CRAFT]
    found = [
        *(Fitting(row.id, "armor", min_tl=row.min_tl) for row in parts.ARMOR.values()),
        *(Fitting(r.id, "hull_options", min_tl=r.min_tl) for r in parts.HULL_OPTIONS.values()),
        *(Fitting(name, "computer_options") for name in parts.COMPUTER_OPTIONS),
        *(Fitting(name, "software") for name in parts.SOFTWARE),
        *_priced("accommodation", parts.ACCOMMODATION),
        *_priced("components", parts.COMPONENTS),
        *(Fitting(name, "scaled_components") for name in parts.SCALED_COMPONENTS),
        *_priced("hangars", parts.HANGARS),
        *(Fitting(each.id, "carried_craft", 0, each.spec.price_credits) for each in craft),
        *_priced("bays", parts.BAYS),
        *_priced("screens", parts.SCREENS),
        *(Fitting(r.id, "ammunition_rounds", min_tl=r.min_tl) for r in parts.AMMUNITION.values()),
        *(Fitting(role, "crew") for role in crew.ROLES),
    ]
    assert len({each.id for each in found}) == len(found)
    return {each.id: each for each in found}


def armament() -> list[Fitting]:
    return [*_priced("mounts", parts.MOUNTS), *_priced("weapons", parts.WEAPONS)]


def copy_of(design: Design) -> Design:
    """Return a copy to edit. It loses the discount, which is only for catalogue designs."""
    return msgspec.structs.replace(design, standard_design=False)


def with_setting(design: Design, setting: str, value: str) -> Design:
    fields = msgspec.to_builtins(design)
    chosen = None if value == _NONE else int(value) if value.isdecimal() else value
    if setting == "hull_tons" and parts.size_class(int(value)) is not parts.size_class(
        design.hull_tons
    ):
        raise OtherSizeClass
    (fields["fuel"] if setting in _FUEL else fields)[setting] = chosen
    return _checked(fields)


def with_fitting(design: Design, name: str, count: int) -> Design:
    """Return a design with `count` of a part. That is points for armor, or level for software."""
    fields, group = msgspec.to_builtins(design), fittings()[name].group
    if group == "armor":
        if count or (design.armor and design.armor.id == name):
            fields[group] = {"id": name, "points": count} if count else None
    elif group in ("hull_options", "computer_options"):
        others = [held for held in fields.get(group, ()) if held != name]
        fields[group] = [*others, name] if count > 0 else others
    elif group in ("scaled_components", "carried_craft"):
        others = [entry for entry in fields.get(group, ()) if entry["id"] != name]
        fields[group] = [*others, _entry(design, group, name, count)] if count else others
    else:
        held = crew.complement(design) if group == "crew" else fields.get(group, {})
        fields[group] = {key: number for key, number in (held | {name: count}).items() if number}
    return _checked(fields)


def _entry(design: Design, group: str, name: str, count: int) -> dict[str, Any]:
    if group == "scaled_components":
        largest = max((craft.hull_tons for craft in design.carried_craft), default=0)
        return {"id": name, "count": count, "basis_tons": largest}
    spec = catalogue_ship(name).spec
    figures = {"hull_tons": spec.hull_tons, "unit_price_cr": spec.price_credits}
    return {"id": name, "count": count, **figures}


def with_mounts(design: Design, mount: str, weapons: Sequence[str], count: int) -> Design:
    fields = msgspec.to_builtins(design)
    fields["mounts"] = [
        *fields.get("mounts", ()),
        {"id": mount, "count": count, "weapons": weapons},
    ]
    return _checked(fields)


def without_mounts(design: Design, number: int) -> Design:
    """Return a design without one group of mounts. `number` counts from 1."""
    if not 1 <= number <= len(design.mounts):
        raise NoSuchMount(len(design.mounts))
    kept = design.mounts[: number - 1] + design.mounts[number:]
    return msgspec.structs.replace(design, mounts=kept)


def _checked(fields: dict[str, Any]) -> Design:
    try:
        design = msgspec.convert(fields, Design)
    except msgspec.ValidationError as error:
        raise BeyondDrafting(str(error).replace("`$.", "`")) from None
    work_out(design)
    return design
