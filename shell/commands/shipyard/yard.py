"""Commands to repair and refit a ship, replace its installations, and see a port's yard."""

from collections.abc import Iterator
from typing import Annotated

from shell.context import Context
from shell.screen.figures import money, percent, plural, words
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, IN_PORT, STOPPED, Proposal, command
from shell.syntax.kinds import Flag, Suggestion, Text
from shell.syntax.matching import choose
from shell.views.status import damage_list
from sim.core.resolution import success_chance
from sim.core.units import DAY, WEEK, Credits, Seconds
from sim.ships import berth, damage
from sim.ships.fitting import fitting
from sim.yards import jobs, overhaul, repair


class Repair(Change, frozen=True):
    hits: dict[str, int]
    defects: tuple[str, ...]
    """The installations whose faults the warranty covers."""
    ready_at: Seconds
    """When a shop's work ends, or when the first attempt at field recovery does."""
    berthing_credits: Credits = 0
    mechanic: str | None = None
    """The name of whoever attempts field recovery, or None at a shop."""
    chance: float = 1

    def describe(self, page: Page, will: str) -> None:
        if self.hits:
            page.field("Damage", damage_list(self.hits))
        if self.defects:
            page.field("Faults", ", ".join(map(words, self.defects)) + ", under warranty")
        ready = page.calendar.countdown(self.ready_at)
        if self.mechanic:
            page.say(
                f"No shop here can help, so {self.mechanic} {will} try for one hit a game day, at "
                f"{percent(self.chance)}. The first attempt ends {ready}. Leaving stops the work."
            )
        else:
            page.say(
                f"It {will} be mended by {ready}. The only charge is the berth: "
                f"{money(self.berthing_credits)} so far. Leaving cancels the work."
            )


@command("repair", topic="Ship", when=STOPPED, example="repair")
def begin_repair(context: Context) -> Proposal[Repair]:
    """Mend your damage, at a shop or in the field.

    A shop takes a game day for each hit, and cures faults under warranty. It needs a port of
    class A to C on a world of your ship's TL. Anywhere else your best mechanic tries for a hit
    a day: life support first, then the drives, then weapons. Three hits destroy an
    installation, which then needs: replace
    """
    ship, universe = context.ship, context.universe
    if repair.has_shop(ship):
        quote = repair.quote_repair(ship, context.now)
        ready = context.now + quote.seconds
        result = Repair(quote.work.hits, quote.work.defects, ready, quote.berthing)
        return Proposal(result, lambda: repair.begin_repair(universe, ship, quote), quote)
    jobs.check_idle(ship)
    _, mechanic = repair.next_attempt(universe, ship)
    hits = {name: ship.hits[name] for name in repair.recovery_order(ship.hits)}
    result = Repair(
        hits=hits,
        defects=(),
        ready_at=context.now + DAY,
        mechanic=mechanic.name,
        chance=success_chance(mechanic.dm),
    )
    return Proposal(result, lambda: repair.begin_recovery(universe, ship), (hits, mechanic))


class Overhaul(Result, frozen=True):
    work: str
    installation: str | None
    reconditioned: bool
    price_credits: Credits
    berthing_credits: Credits
    weeks: int
    ready_at: Seconds
    repair_would_do: bool
    """Whether `repair` would mend, for free, every known problem that this work mends."""

    def show(self, page: Page) -> None:
        if self.installation:
            grade, years = ("reconditioned", 1) if self.reconditioned else ("new", 5)
            cover = f"with a {years}-year warranty"
            page.field("Work", f"replace the {words(self.installation)}: {grade}, {cover}")
        else:
            page.field("Work", "a refit: all repairable damage, and minor faults")
        berthing = f", and {money(self.berthing_credits)} for the berth so far"
        page.field("Cost", money(self.price_credits) + (berthing if self.berthing_credits else ""))
        ready = page.calendar.countdown(self.ready_at)
        page.field("Time", f"{plural(self.weeks, 'week')}, until {ready}")
        if self.repair_would_do:
            page.warn("This mends nothing you know of that repair would not mend for free.")
        page.warn("The ship cannot leave meanwhile, and its bills go on.")

    def done(self, page: Page) -> None:
        page.say("The yard has begun.")
        page.next("wait")


def _propose(context: Context, quote: overhaul.OverhaulQuote) -> Proposal[Overhaul]:
    work = quote.work
    part = work if isinstance(work, overhaul.Replacement) else None
    result = Overhaul(
        work=work.kind(),
        installation=part.installation if part else None,
        reconditioned=bool(part and part.reconditioned),
        price_credits=quote.price,
        berthing_credits=quote.berthing,
        weeks=quote.weeks,
        ready_at=context.now + quote.weeks * WEEK,
        repair_would_do=repair.has_shop(context.ship)
        and overhaul.repair_would_do(context.ship, work, context.now),
    )
    return Proposal(result, lambda: overhaul.begin(context.universe, context.ship, quote), quote)


@command("refit", topic="Shipyard", when=DOCKED, confirm=True, example="refit")
def refit(context: Context) -> Proposal[Overhaul]:
    """Overhaul the ship.

    It costs four months' upkeep and takes four to six weeks. It clears damage and minor
    faults, hidden ones too, but not age, drive faults or anything destroyed. A class C yard
    takes up to 800 t, and a class B up to 2,000 t, whatever the world's TL.
    """
    return _propose(context, overhaul.quote_refit(context.ship, context.now))


def _worn(context: Context) -> Iterator[Suggestion]:
    ship = context.ship
    for name in fitting(ship).installations:
        if overhaul.needs_replacing(ship, name, context.now):
            yield words(name), damage.state(name, ship.hits.get(name, 0))


@command("replace", topic="Shipyard", when=DOCKED, confirm=True, example="replace sensors")
def replace(
    context: Context,
    installation: Annotated[str, Text("see: ship condition", suggest=_worn)],
    *,
    reconditioned: Annotated[bool, Flag("25% cheaper, with one year's warranty")] = False,
) -> Proposal[Overhaul]:
    """Replace an installation that is destroyed, worn out or faulty.

    The new one starts its own record of age and use, with five years' warranty. The world's
    TL must reach the ship's.
    """
    names = {words(name): name for name in fitting(context.ship).installations}
    work = overhaul.Replacement(choose("installation", installation, names), reconditioned)
    return _propose(context, overhaul.quote_replacement(context.ship, context.now, work))


class Yard(Result, frozen=True):
    system: str
    tech_level: int
    capacity_tons: int
    free_tons: int
    refit_most_tons: int

    def show(self, page: Page) -> None:
        page.heading(f"The yard at {self.system}, TL{self.tech_level}")
        page.field("Room", f"{self.free_tons:,} of {self.capacity_tons:,} t free")
        page.field("Refits", f"hulls of up to {self.refit_most_tons:,} t")
        page.next("ship market, catalog, or help shipyard")


@command("yard", topic="Shipyard", when=IN_PORT, example="yard")
def yard(context: Context) -> Yard:
    """Show what this port's yard can take on.

    Every refit, replacement and new hull here takes up its tonnage until it is done.
    """
    here = berth.docked_at(context.ship)
    capacity = berth.port_of(context.ship).yard_max_tons
    if not capacity:
        raise jobs.NoYard
    most = overhaul.REFIT_MOST_TONS.get(here.profile.starport, capacity)
    return Yard(here.name, here.profile.tech_level, capacity, jobs.free_tons(here.id), most)


class Cancelled(Result, frozen=True):
    work: str

    def show(self, page: Page) -> None:
        page.say(f"This abandons the {words(self.work)}. Nothing that was paid comes back.")

    def done(self, page: Page) -> None:
        page.say("The work has stopped.")


@command("yard cancel", topic="Shipyard", when=STOPPED, confirm=True, example="yard cancel")
def cancel(context: Context) -> Proposal[Cancelled]:
    """Abandon the work in hand on your ship."""
    if not (job := jobs.job_of(context.ship)):
        raise jobs.NoWorkInHand
    return Proposal(Cancelled(job.kind), lambda: jobs.cancel(context.ship))
