"""The bill of parts: what each takes up and what it costs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from msgspec import Struct

from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, ceil_div
from sim.ships.construction import parts
from sim.ships.construction.design import Design

STANDARD_DESIGN_PRICE = Fraction(9, 10)

type Exact = int | Decimal | Fraction


class BillItem(Struct, frozen=True):
    """A rounded line of the bill, with the totals for `count` of a part before any discount."""

    id: str
    count: int
    millitons: Millitons
    price_credits: Credits


class BillLine(Struct, frozen=True):
    """A line of the bill with its exact price, since only the bill's total may be rounded."""

    id: str
    count: int
    tons: Exact
    price: Exact
    min_tl: int = 0
    discountable: bool = True

    def item(self) -> BillItem:
        millitons = ceil(self.tons * MILLITONS_PER_TON)
        return BillItem(self.id, self.count, millitons, ceil(self.price))


def list_parts(design: Design, fuel_millitons: Millitons) -> list[BillLine]:
    """List everything fitted. This looks up every id, so it finds any unknown part."""
    return [
        *_hull(design),
        *_drives(design),
        BillLine("fuel", 1, Fraction(fuel_millitons, MILLITONS_PER_TON), 0),
        *_bridge(design),
        *_computer(design),
        *_by_the_piece(parts.ELECTRONICS, {design.electronics: 1}, suffix="_electronics"),
        *_by_the_piece(parts.ACCOMMODATION, design.accommodation),
        *_components(design),
        *_scaled_components(design),
        *_by_the_piece(parts.HANGARS, design.hangars),
        *_armament(design),
        *(
            BillLine(
                craft.id, craft.count, 0, craft.count * craft.unit_price_cr, discountable=False
            )
            for craft in design.carried_craft
        ),
    ]


def total_price(lines: Iterable[BillLine], standard_design: bool) -> Credits:
    share = STANDARD_DESIGN_PRICE if standard_design else 1
    return ceil(sum(Fraction(line.price) * (share if line.discountable else 1) for line in lines))


def _percent(amount: int, percent: int) -> Fraction:
    return Fraction(amount * percent, 100)


def _by_the_piece(
    table: Mapping[str, parts.Part], counts: Mapping[str, int], suffix: str = ""
) -> Iterator[BillLine]:
    for name, count in counts.items():
        part = table[name]
        yield BillLine(name + suffix, count, count * part.tons, count * part.price_cr, part.min_tl)


def _hull(design: Design) -> Iterator[BillLine]:
    base_price = parts.HULLS[str(design.hull_tons)].price_cr
    shape = parts.CONFIGURATIONS[design.configuration]
    yield BillLine(f"{shape.id}_hull", 1, 0, _percent(base_price, shape.hull_price_percent))
    for name in design.hull_options:
        option = parts.HULL_OPTIONS[name]
        yield BillLine(name, 1, 0, design.hull_tons * option.price_cr_per_hull_ton, option.min_tl)
    if design.armor:
        armor = parts.ARMOR[design.armor.id]
        layers = Fraction(design.armor.points, armor.points_per_layer)
        layer_tons = _percent(design.hull_tons, armor.hull_tons_percent_per_layer)
        yield BillLine(
            f"{armor.id}_armor",
            design.armor.points,
            layers * max(layer_tons, Fraction(armor.min_tons_per_layer)),
            layers * _percent(base_price, armor.base_hull_price_percent_per_layer),
            armor.min_tl,
        )


def _drives(design: Design) -> Iterator[BillLine]:
    size = parts.size_class(design.hull_tons)
    if design.jump_drive:
        drive = parts.JUMP_DRIVES[design.jump_drive]
        yield BillLine("jump_drive", 1, drive.jump_tons, drive.jump_price_cr)
    if design.maneuver_drive:
        drive = size.maneuver_drives[design.maneuver_drive]
        yield BillLine("maneuver_drive", 1, drive.maneuver_tons, drive.maneuver_price_cr)
    plant = size.power_plants[design.power_plant]
    yield BillLine("power_plant", 1, plant.power_tons, plant.power_price_cr)


def _bridge(design: Design) -> Iterator[BillLine]:
    if not parts.is_small_craft(design.hull_tons):
        bridge = next(row for row in parts.BRIDGES if design.hull_tons <= row.max_hull_tons)
        price = Fraction(design.hull_tons, 100) * bridge.price_cr_per_100_hull_tons
        yield BillLine("bridge", 1, bridge.tons, price)
    if design.controls:
        controls = parts.CONTROLS[design.controls]
        started = ceil_div(design.hull_tons, 20)
        yield BillLine(
            controls.id, 1, controls.tons, started * controls.price_cr_per_started_20_hull_tons
        )


def _computer(design: Design) -> Iterator[BillLine]:
    computer = parts.COMPUTERS[design.computer]
    yield BillLine(f"{computer.id}_computer", 1, 0, computer.price_cr, computer.min_tl)
    for name in design.computer_options:
        percent = parts.COMPUTER_OPTIONS[name].extra_price_percent
        yield BillLine(f"{name}_computer_option", 1, 0, _percent(computer.price_cr, percent))
    for name, level in design.software.items():
        # Software has no TL limit: published TL9 ships run the TL11 Jump Control/2.
        yield BillLine(f"{name}_{level}", 1, 0, parts.program(name, level).price_cr)


def _components(design: Design) -> Iterator[BillLine]:
    bought = dict(design.components)
    if parts.CONFIGURATIONS[design.configuration].scoops_included:
        yield BillLine("fuel_scoops", bought.pop("fuel_scoops", 1), 0, 0)
    yield from _by_the_piece(parts.COMPONENTS, bought)


def _scaled_components(design: Design) -> Iterator[BillLine]:
    for fitted in design.scaled_components:
        part = parts.SCALED_COMPONENTS[fitted.id]
        basis = {
            "hull_tons": design.hull_tons,
            "carried_tons": fitted.basis_tons,
            "largest_craft_tons": max(
                [fitted.basis_tons, *(craft.hull_tons for craft in design.carried_craft)]
            ),
        }[part.basis]
        each = _percent(basis, part.tons_percent_of_basis)
        tons = fitted.count * (floor(each + Fraction(1, 2)) if part.whole_tons else each)
        yield BillLine(part.id, fitted.count, tons, tons * part.price_cr_per_installed_ton)


def _armament(design: Design) -> Iterator[BillLine]:
    mounts: Counter[str] = Counter()
    weapons: Counter[str] = Counter()
    for fitted in design.mounts:
        mounts[fitted.id] += fitted.count
        for weapon in fitted.weapons:
            weapons[weapon] += fitted.count
    yield from _by_the_piece(parts.MOUNTS, mounts)
    yield from _by_the_piece(parts.WEAPONS, weapons)
    yield from _by_the_piece(parts.BAYS, design.bays)
    yield from _by_the_piece(parts.SCREENS, design.screens)
    for name, rounds in design.ammunition_rounds.items():
        kind = parts.AMMUNITION[name]
        packs = Fraction(rounds, kind.pack_rounds)
        tons, price = packs * kind.pack_tons, packs * kind.pack_price_cr
        yield BillLine(name, rounds, tons, price, kind.min_tl, discountable=False)
