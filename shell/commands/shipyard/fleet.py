"""Commands to list the captain's ships, and to move from one to another."""

from typing import Annotated

from msgspec import Struct, field

from models.people import people_aboard, people_of
from models.ships import PaymentStatus, Phase, ShipState, Title, fleet_of
from shell.arguments.ships import find_ship, ship_argument
from shell.arguments.systems import system_name
from shell.context import Context
from shell.screen.figures import money, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Flag
from shell.views.people import warn_of_vacancies
from sim.core.units import Credits, Seconds
from sim.crew import complement
from sim.estate import fleet
from sim.ships.fitting import fitting
from sim.yards import jobs


class FleetRow(Struct, frozen=True):
    id: int
    name: str
    ship_class: str
    hull_tons: int
    commanded: bool
    standing: ShipState
    phase: Phase
    system: str | None
    title: Title
    principal_credits: Credits
    lapse: PaymentStatus
    crew: int
    work: str | None
    work_ends_at: Seconds | None


class Fleet(Result, frozen=True):
    rows_field = "ships"
    ships: list[FleetRow]

    def show(self, page: Page) -> None:
        for ship in self.ships:
            mark = ", your command" if ship.commanded else ""
            page.heading(f"{ship.id}  {ship.name}{mark}")
            place = ship.system or ("in Jump" if ship.phase is Phase.JUMP else "empty space")
            facts = [
                f"{ship.ship_class} class",
                f"{ship.hull_tons:,} t",
                place,
                f"crew {ship.crew}",
            ]
            owed = ship.principal_credits
            facts.append(f"lien {money(owed)}" if owed else words(ship.title))
            if ship.lapse is not PaymentStatus.NONE:
                facts.append(f"in {ship.lapse}")
            if ship.work and ship.work_ends_at:
                facts.append(f"{words(ship.work)} until {page.calendar.moment(ship.work_ends_at)}")
            page.items("", facts, 3)


@command("fleet", topic="Shipyard", example="fleet")
def show_fleet(context: Context) -> Fleet:
    """List your ships.

    You command one at a time. The others stay at their berths, and their bills go on.
    """
    people, rows = people_of(context.captain.id), []
    for ship in fleet_of(context.captain.id):
        job = jobs.job_of(ship)
        rows.append(
            FleetRow(
                id=ship.number,
                name=ship.name,
                ship_class=ship.class_name,
                hull_tons=fitting(ship).hull_tons,
                commanded=ship is context.ship,
                standing=ship.standing,
                phase=ship.phase,
                system=system_name(ship.system_id),
                title=ship.title,
                principal_credits=ship.principal,
                lapse=ship.lapse,
                crew=sum(person.strength for person in people if person.ship_id == ship.id),
                work=job.kind if job else None,
                work_ends_at=job.ends if job else None,
            )
        )
    return Fleet(rows)


class NewFlag(Result, frozen=True):
    ship_name: str
    old_name: str
    moving: list[str]
    vacancies: dict[str, int] = field(default_factory=dict)
    """The new ship's flight positions that would be empty."""

    def show(self, page: Page) -> None:
        page.say(f"Moving to {self.ship_name}: {', '.join(self.moving)}.")
        page.say(f"Cargo, stores and tasks stay aboard {self.old_name}.")
        warn_of_vacancies(page, self.vacancies)

    def done(self, page: Page) -> None:
        page.say(f"You now command {self.ship_name}.", Style.GOOD)


@command(
    "fleet command", topic="Shipyard", when=DOCKED, confirm=True, example="fleet command Petrel"
)
def change_command(
    context: Context,
    ship: Annotated[str, ship_argument("one of yours, at this port")],
    *,
    alone: Annotated[bool, Flag("leave the crew where they are")] = False,
) -> Proposal[NewFlag]:
    """Take command of another of your ships."""
    to = find_ship(context, ship)
    moving = fleet.quote_command(context.ship, to, alone)
    empty = complement.vacancies(fitting(to), [*people_aboard(to.id), *moving])
    result = NewFlag(to.name, context.ship.name, [person.name for person in moving], empty)
    return Proposal(result, lambda: fleet.take_command(context.universe, to, moving))
