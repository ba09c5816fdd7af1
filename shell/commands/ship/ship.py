"""Commands to show and rename the ship, and to buy its fuel and provisions."""

from collections.abc import Iterator
from typing import Annotated

from models.ships import Phase, Title
from shell.context import Context
from shell.screen.figures import money, plural, tons, words
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Choice, Count, Flag, Suggestion, Text, Tons
from shell.views.design_sheet import DesignSheet, design_sheet
from shell.views.status import (
    InHand,
    belt_work,
    berths_text,
    damage_list,
    market_job_rows,
    show_work_under_way,
    spare_berths,
)
from sim.core.names import clean_name
from sim.core.units import Credits, Millitons, Seconds
from sim.flight_plans.projection import ProjectedShip
from sim.ships import berth, consumption, stores
from sim.ships.fitting import fitting, passengers_aboard
from sim.ships.stores import Grade
from sim.worlds.ports import Port


class ShipRecord(Result, frozen=True):
    ship_name: str
    ship_class: str
    title: Title
    endurance_refit: bool
    provisions_person_days: int
    ammunition: dict[str, int]
    passengers: int
    free_berths: dict[str, int]
    in_hand: list[InHand]
    belt_stage: str | None
    belt_stage_ends_at: Seconds | None
    berthing_due_credits: Credits
    hits: dict[str, int]
    design: DesignSheet
    parts_wanted: bool
    """Whether --parts was given."""

    def show(self, page: Page) -> None:
        refit = ", endurance refit" if self.endurance_refit else ""
        page.heading(f"{self.ship_name}, {self.ship_class} class{refit}")
        page.field("Title", words(self.title))
        self.design.show_figures(page)
        rounds = [f"{count} {words(kind)}s" for kind, count in self.ammunition.items()]
        page.field("Stores", ", ".join([f"{self.provisions_person_days} person-days", *rounds]))
        page.field("Berths", berths_text(self.passengers, self.free_berths))
        page.field("Damage", damage_list(self.hits) or "none")
        show_work_under_way(page, self.in_hand, self.belt_stage, self.belt_stage_ends_at)
        if self.berthing_due_credits:
            page.field("Port", f"{money(self.berthing_due_credits)} for the berth, on leaving")
        if self.parts_wanted:
            page.blank()
            self.design.show_parts(page)


@command("ship", topic="Ship", example="ship --parts")
def show_ship(
    context: Context, *, parts: Annotated[bool, Flag("list everything fitted")] = False
) -> ShipRecord:
    """Show your ship's record."""
    ship, now = context.ship, context.now
    belt_stage, stage_ends = belt_work(ship, context.plan)
    return ShipRecord(
        ship_name=ship.name,
        ship_class=ship.class_name,
        title=ship.title,
        endurance_refit=ship.endurance_refit,
        provisions_person_days=consumption.provisions_at(ship, now),
        ammunition=dict(ship.ammunition),
        passengers=passengers_aboard(ship),
        free_berths=spare_berths(ship),
        in_hand=market_job_rows(ship.captain_id),
        belt_stage=belt_stage,
        belt_stage_ends_at=stage_ends,
        berthing_due_credits=berth.berthing_due(ship, now) if ship.phase is Phase.DOCKED else 0,
        hits=dict(ship.hits),
        design=design_sheet(fitting(ship)),
        parts_wanted=parts,
    )


class Renamed(Result, frozen=True):
    ship_name: str
    old_name: str

    def show(self, page: Page) -> None:
        page.say(f"{self.old_name} would become {self.ship_name}.")

    def done(self, page: Page) -> None:
        page.say(f"Your ship is now the {self.ship_name}.")


@command("ship rename", topic="Ship", example="ship rename Second Wind")
def rename_ship(
    context: Context, name: Annotated[str, Text("up to 30 characters")]
) -> Proposal[Renamed]:
    """Give your ship a new name."""
    ship, name = context.ship, clean_name(name)
    return Proposal(Renamed(name, ship.name), lambda: setattr(ship, "name", name))


class FuelBought(Result, frozen=True):
    grade: Grade
    amount_millitons: Millitons
    price_credits: Credits
    fuel_millitons: Millitons
    """The fuel in the tanks after the purchase."""

    def show(self, page: Page) -> None:
        page.say(f"{self._load} costs {money(self.price_credits)}.")

    def done(self, page: Page) -> None:
        held = f"The tanks hold {tons(self.fuel_millitons)}."
        page.say(f"Loaded {self._load} for {money(self.price_credits)}. {held}")

    @property
    def _load(self) -> str:
        return f"{tons(self.amount_millitons)} of {self.grade} fuel"


def _charted_port(context: Context) -> Port:
    """Return the port where the ship is docked, with any depot that the captain knows of."""
    return ProjectedShip(context.ship, context.now).port


def _grades(context: Context) -> Iterator[Suggestion]:
    for grade in stores.grades_sold(_charted_port(context)):
        yield grade, f"{money(stores.FUEL_CREDITS_PER_TON[grade])} a ton"


@command("fuel buy", topic="Ship", when=DOCKED, example="fuel buy refined 12.5")
def buy_fuel(
    context: Context,
    grade: Annotated[
        Grade | None, Choice("by default the best sold", Grade, suggest=_grades)
    ] = None,
    amount: Annotated[Millitons | None, Tons("omit to fill the tanks", label="TONS")] = None,
) -> Proposal[FuelBought]:
    """Buy fuel at this berth.

    Refined fuel is Cr500 a ton, at class A and B ports. Unrefined is Cr100, at class A to
    D, but a Jump that burns any is riskier. A flight plan buys what its route needs.
    """
    ship = context.ship
    quote = berth.quote_fuel(ship, context.now, grade, amount, _charted_port(context))
    after = consumption.tank_at(ship, context.now).fuel + quote.amount
    result = FuelBought(quote.grade, quote.amount, quote.price, after)
    return Proposal(result, lambda: berth.buy_fuel(context.universe, ship, quote))


class ProvisionsBought(Result, frozen=True):
    packages: int
    person_days: int
    price_credits: Credits
    provisions_person_days: int
    """The provisions in store after the purchase."""

    def show(self, page: Page) -> None:
        page.say(f"{self._load} would cost {money(self.price_credits)}.")

    def done(self, page: Page) -> None:
        held = f"The stores hold {self.provisions_person_days:,}."
        page.say(f"Loaded {self._load} for {money(self.price_credits)}. {held}")

    @property
    def _load(self) -> str:
        return f"{plural(self.packages, 'package')} ({self.person_days:,} person-days)"


@command("provisions buy", topic="Ship", when=DOCKED, example="provisions buy 1")
def buy_provisions(
    context: Context, packages: Annotated[int, Count("monthly packages", 1, 6)] = 1
) -> Proposal[ProvisionsBought]:
    """Buy food at this berth.

    A package is 30 days for every waking place aboard, and the stores take six. Everyone
    eats from them under way; at a berth, only the captain does. A flight plan buys what its
    route needs.
    """
    ship = context.ship
    quote = berth.quote_provisions(ship, context.now, packages)
    after = consumption.provisions_at(ship, context.now) + quote.person_days
    result = ProvisionsBought(packages, quote.person_days, quote.price, after)
    return Proposal(result, lambda: berth.buy_provisions(context.universe, ship, quote))
