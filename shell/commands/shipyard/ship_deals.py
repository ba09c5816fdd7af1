"""Commands to buy, sell and commission ships, and to buy one from its sponsor."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct, field

from models.people import PersonPlace, ServiceTerms, people_of
from models.ships import ISSUED_TITLES, Ship
from shell.arguments.rows import find_row, remember_rows
from shell.arguments.ships import class_argument, find_class, find_ship, ship_argument
from shell.context import Context
from shell.screen.figures import megacredits, money, plural
from shell.screen.page import Column, Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, IN_PORT, Proposal, command
from shell.syntax.kinds import Flag, Suggestion, Word
from shell.views.design_sheet import EffectRow, effect_rows, warn_of_idle
from shell.views.people import warn_of_vacancies
from sim.core.names import clean_name
from sim.core.units import WEEK, Credits, Millitons, Seconds
from sim.crew import complement
from sim.estate import fleet, ship_market, ship_sales
from sim.estate.ship_market import ShipOffer
from sim.estate.ship_sales import Deal, Sale
from sim.money import finance, journal
from sim.ships import berth, effects
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.ships.names import vessel_name

_LISTING = "ship market"
NAME = Word("the ship's name", label="NAME")
OUTRIGHT = Flag("pay in full, with no lien")


class ShipForSale(Struct, frozen=True):
    number: int
    id: str
    name: str
    ship_class: str
    line: str
    hull_tons: int
    jump: int
    cargo_millitons: Millitons
    age_months: int
    condition_percent: int
    price_credits: Credits
    deposit_credits: Credits


class ShipMarket(Result, frozen=True):
    rows_field = "ships"
    ships: list[ShipForSale]
    trade_in_credits: Credits | None
    """What the captain's ship would fetch, or None if a sponsor or the navy owns it."""
    lien_credits: Credits

    def show(self, page: Page) -> None:
        if not self.ships:
            return page.say("No ship is for sale here today. To have one built, see: catalog")
        columns = (
            Column("#", right=True),
            Column("Class"),
            Column("State"),
            *(Column(title, right=True) for title in ("MCr", "Down")),
            *(
                Column(title, right=True, optional=True)
                for title in ("Tons", "Hold", "Jump", "Years")
            ),
            Column("Line", optional=True),
        )
        page.table(columns, map(self._cells, self.ships))
        if self.trade_in_credits is not None:
            lien = f", against a lien of {money(self.lien_credits)}" if self.lien_credits else ""
            page.say(f"Your ship would fetch {money(self.trade_in_credits)}{lien}.")
        return page.next("catalog CLASS, or ship buy ROW")

    @staticmethod
    def _cells(row: ShipForSale) -> tuple[str, ...]:
        state = f"{row.condition_percent}%" if row.age_months else "new"
        prices = megacredits(row.price_credits), megacredits(row.deposit_credits)
        counts = row.hull_tons, row.cargo_millitons // 1000, row.jump, row.age_months // 12
        return (
            str(row.number),
            row.ship_class,
            state,
            *prices,
            *map("{:,}".format, counts),
            row.line,
        )


def _for_sale(context: Context) -> dict[str, ShipOffer]:
    here = berth.docked_at(context.ship).id
    return {offer.code: offer for offer in ship_market.ships_for_sale(context.universe, here)}


@command(_LISTING, topic="Shipyard", when=IN_PORT, example="ship market")
def market(context: Context) -> ShipMarket:
    """List the ships for sale here today.

    They change each game day, and go to the first buyer. A used ship's advertised condition
    is no diagnosis: it may carry damage, and hides a fault. Down is the 20% deposit, in MCr.
    """
    offers, ship = _for_sale(context), context.ship
    remember_rows(context, _LISTING, offers)
    rows = [
        ShipForSale(
            number=number,
            id=offer.code,
            name=offer.name,
            ship_class=offer.ship.name,
            line=offer.ship.line,
            hull_tons=offer.ship.spec.hull_tons,
            jump=offer.ship.spec.jump,
            cargo_millitons=offer.ship.spec.cargo_millitons,
            age_months=offer.past.months if offer.past else 0,
            condition_percent=offer.past.condition_percent if offer.past else 100,
            price_credits=offer.price,
            deposit_credits=offer.price - finance.secured_debt(offer.price),
        )
        for number, offer in enumerate(offers.values(), 1)
    ]
    value = None if ship.title in ISSUED_TITLES else ship_market.trade_in_value(ship)
    return ShipMarket(rows, value, ship.principal)


class Disposal(Result, frozen=True):
    ship_name: str
    handed_back: bool
    value_credits: Credits
    lien_credits: Credits
    berthing_credits: Credits
    insurance_credits: Credits
    """The overdue insurance that the sale must clear."""
    credit_returned_credits: Credits
    cash_change_credits: Credits
    navy_crew: int
    """The number of naval crew who go back with the ship."""

    def show_terms(self, page: Page) -> None:
        if self.handed_back:
            credit = self.credit_returned_credits
            along = []
            if credit:
                along.append(f"its {money(credit)} of credit")
            if self.navy_crew:
                along.append(f"its crew of {self.navy_crew}")
            with_it = f", with {' and '.join(along)}" if along else ""
            page.field("Return", f"{self.ship_name} goes back to its owner{with_it}")
        else:
            page.field("Sell", f"{self.ship_name}, for {money(self.value_credits)}")
        debts = {
            "lien": self.lien_credits,
            "overdue insurance": self.insurance_credits,
            "berth": self.berthing_credits,
        }
        if any(debts.values()):
            page.items("Clear", (f"{what} {money(owed)}" for what, owed in debts.items() if owed))

    def show(self, page: Page) -> None:
        self.show_terms(page)
        _show_settlement(page, self.cash_change_credits)

    def done(self, page: Page) -> None:
        page.say(f"{self.ship_name} has left your fleet.")


def _show_settlement(page: Page, net: Credits) -> None:
    page.field("Now", f"receive {money(net)}" if net > 0 else f"pay {money(-net)}")


def _disposal(sale: Sale) -> Disposal:
    ship = sale.ship
    supplied = (
        person for person in people_of(ship.captain_id) if person.terms is ServiceTerms.SUPPLIED
    )
    return Disposal(
        ship_name=ship.name,
        handed_back=ship.title in ISSUED_TITLES,
        value_credits=sale.value,
        lien_credits=sale.lien,
        berthing_credits=sale.berthing,
        insurance_credits=sale.insurance,
        credit_returned_credits=sale.credit_returned,
        cash_change_credits=sale.net,
        navy_crew=sum(person.strength for person in supplied if person.ship_id == ship.id),
    )


class ShipPurchase(Result, frozen=True):
    ship_name: str
    ship_class: str
    price_credits: Credits
    deposit_credits: Credits
    debt_credits: Credits
    monthly_credits: dict[str, Credits]
    trade_in: Disposal | None
    cash_change_credits: Credits
    used: bool
    build_weeks: int
    ready_at: Seconds | None
    idle_parts: tuple[EffectRow, ...] = ()
    """The parts that take room and money, and do nothing for it."""
    idle_credits: Credits = 0
    """The list price of those parts."""
    vacancies: dict[str, int] = field(default_factory=dict)
    """The flight positions that the captain's present crew would leave empty."""

    def show(self, page: Page) -> None:
        page.heading(f"{self.ship_name}, {self.ship_class} class")
        lien = f": {money(self.deposit_credits)} down, lien {money(self.debt_credits)}"
        page.field("Price", money(self.price_credits) + (lien if self.debt_credits else ""))
        bills = ", ".join(f"{name} {amount:,}" for name, amount in self.monthly_credits.items())
        page.field("Bills", f"{money(sum(self.monthly_credits.values()))} a month: {bills}")
        if self.ready_at:
            built = (
                f"{plural(self.build_weeks, 'week')}, until {page.calendar.moment(self.ready_at)}"
            )
            page.field("Build", f"{built}; its bills start then")
        if self.trade_in:
            self.trade_in.show_terms(page)
        _show_settlement(page, self.cash_change_credits)
        if self.used:
            page.warn("A used ship may carry damage, and hides a fault.")
        if self.idle_parts:
            page.say(f"Parts listed at {money(self.idle_credits)} add nothing in play:")
            warn_of_idle(page, self.idle_parts)
        if self.vacancies:
            page.say("Your present crew do not fill this ship's positions.")
            warn_of_vacancies(page, self.vacancies)

    def done(self, page: Page) -> None:
        if self.ready_at:
            page.say(f"The yard has laid down {self.ship_name}.", Style.GOOD)
        elif self.trade_in:
            page.say(f"You now command {self.ship_name}, fuelled and provisioned.", Style.GOOD)
            page.next(
                "crew market, to hire a crew" if self.trade_in.navy_crew else "ship condition"
            )
        else:
            page.say(f"{self.ship_name} is yours, at the next berth.", Style.GOOD)
            page.next(f"fleet command {self.ship_name}")


def _purchase(
    flagship: Ship, deal: Deal, *, used: bool, weeks: int = 0, ready_at: Seconds | None = None
) -> ShipPurchase:
    hull, spec = deal.hull, work_out(deal.hull.design)
    idle = effects.idle_items(spec.items)
    moving = [p for p in fleet.crew_for(flagship, hull.title) if p.place is PersonPlace.ABOARD]
    old = _disposal(deal.trade_in) if deal.trade_in else None
    monthly = {
        "principal": finance.installment_principal(hull.price, hull.debt),
        "insurance": finance.monthly_insurance(hull.price),
        "upkeep": finance.monthly_upkeep(hull.price),
    }
    return ShipPurchase(
        ship_name=hull.name,
        ship_class=hull.class_name,
        price_credits=hull.price,
        deposit_credits=deal.deposit,
        debt_credits=hull.debt,
        monthly_credits={name: amount for name, amount in monthly.items() if amount},
        trade_in=old,
        cash_change_credits=(old.cash_change_credits if old else 0) - deal.deposit,
        used=used,
        build_weeks=weeks,
        ready_at=ready_at,
        idle_parts=effect_rows(idle),
        idle_credits=sum(item.price_credits for item in idle),
        vacancies=complement.vacancies(spec, moving),
    )


def _codes(context: Context) -> Iterator[Suggestion]:
    for code, offer in _for_sale(context).items():
        yield code, f"{offer.ship.name}, MCr{megacredits(offer.price)}"


@command(
    "ship buy", topic="Shipyard", when=DOCKED, confirm=True, example="ship buy 1 --name Petrel"
)
def buy(
    context: Context,
    row: Annotated[str, Word("a row of ship market, or its id", suggest=_codes)],
    *,
    trade_in: Annotated[bool, Flag("give up your ship, and move across with the crew")] = False,
    outright: Annotated[bool, OUTRIGHT] = False,
    name: Annotated[str | None, NAME] = None,
) -> Proposal[ShipPurchase]:
    """Buy one of today's ships, for 20% down.

    A trade-in fetches 55% of its list price, scaled by its condition, and its lien must be
    cleared in the same deal. A sponsor's or the navy's ship is handed back.
    """
    offer = find_row(context, _LISTING, row, _for_sale(context))
    ship = context.ship
    named = offer.name if name is None else clean_name(name)
    deal = ship_sales.quote_purchase(
        ship, context.now, offer, name=named, trade_in=trade_in, outright=outright
    )
    result = _purchase(ship, deal, used=offer.past is not None)
    return Proposal(
        result, lambda: ship_sales.buy(context.universe, ship, offer, deal), (offer.code, result)
    )


@command("ship sell", topic="Shipyard", when=DOCKED, confirm=True, example="ship sell Petrel")
def sell(
    context: Context, ship: Annotated[str, ship_argument("not the one you command")]
) -> Proposal[Disposal]:
    """Sell a ship at its trade-in value, or hand an issued one back.

    Its lien and anything overdue are cleared at once, from your cash if the price falls short.
    """
    sale = ship_sales.quote_sale(context.ship, find_ship(context, ship), context.now)
    return Proposal(_disposal(sale), lambda: ship_sales.sell(context.universe, sale))


def propose_commission(
    context: Context, class_name: str, design: Design, name: str | None, outright: bool
) -> Proposal[ShipPurchase]:
    """Propose having this yard build a design. With no `name`, the ship gets a random one."""
    flagship: Ship = context.ship
    dice = context.universe.stream("ship name", context.captain.id, context.captain.ships)
    named = vessel_name(dice) if name is None else clean_name(name)
    deal = ship_sales.quote_commission(flagship, named, class_name, design, outright)
    weeks = work_out(design).build_weeks
    result = _purchase(flagship, deal, used=False, weeks=weeks, ready_at=context.now + weeks * WEEK)
    return Proposal(result, lambda: ship_sales.commission(context.universe, flagship, deal), deal)


@command(
    "ship commission", topic="Shipyard", when=DOCKED, confirm=True, example="ship commission Dulse"
)
def commission(
    context: Context,
    ship_class: Annotated[str, class_argument("see: catalog")],
    *,
    outright: Annotated[bool, OUTRIGHT] = False,
    name: Annotated[str | None, NAME] = None,
) -> Proposal[ShipPurchase]:
    """Have this yard build a catalog class, for 20% down.

    The world's TL must reach the ship's. The hull waits here when it is built; its warranty
    and bills begin then. For a design of your own, see: draft new
    """
    found = find_class(ship_class)
    return propose_commission(context, found.name, found.design, name, outright)


class Buyout(Change, frozen=True):
    ship_name: str
    price_credits: Credits
    deposit_credits: Credits
    debt_credits: Credits
    monthly_principal_credits: Credits
    credit_returned_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.ship_name} {will} be yours, for {money(self.price_credits)}.")
        page.field("Now", f"pay {money(self.deposit_credits)}")
        if self.debt_credits:
            monthly = money(self.monthly_principal_credits)
            page.field("Lien", f"{money(self.debt_credits)}, at {monthly} a month")
        if credit := self.credit_returned_credits:
            page.field("Return", f"the sponsor's {money(credit)} of credit")


@command("ship buyout", topic="Shipyard", when=DOCKED, confirm=True, example="ship buyout")
def buy_out(context: Context, *, outright: Annotated[bool, OUTRIGHT] = False) -> Proposal[Buyout]:
    """Buy the ship that you command from its sponsor, at its full price, for 20% down.

    You stay a privateer, and may then become an independent with: career change
    """
    ship, deal = context.ship, ship_sales.quote_buyout(context.ship, outright)
    price, debt = deal.hull.price, deal.hull.debt
    result = Buyout(
        ship_name=ship.name,
        price_credits=price,
        deposit_credits=deal.deposit,
        debt_credits=debt,
        monthly_principal_credits=finance.monthly_principal(price) if debt else 0,
        credit_returned_credits=journal.funds_for(ship).restricted,
    )
    return Proposal(result, lambda: ship_sales.buy_out(context.universe, ship, deal))
