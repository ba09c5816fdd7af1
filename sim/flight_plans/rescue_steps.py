"""The step that waits for rescue, and what each kind of help does. All are house rules."""

import enum

from models.money import TransactionKind
from models.people import Captain, ServiceTerms
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice
from sim.core.units import WEEK, Credits, Seconds
from sim.core.universe import Universe
from sim.crew import day, hiring, payroll, roster
from sim.crew.roster import Contract, Recruit
from sim.estate import abandonment, assistance
from sim.flight.stations import PORT
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import system_name
from sim.flight_plans.step import Step, StepResult
from sim.mail import post
from sim.money import debts
from sim.money.journal import Charge
from sim.people.traits import person_names
from sim.players.notices import notify
from sim.ships import berth, consumption, stores
from sim.ships.fitting import fitting
from sim.trade import cargo, errands
from sim.worlds import atlas
from sim.yards import jobs

RELIEF_LEVEL = 1
RELIEF_SALARY_FACTOR = 2


class Help(enum.StrEnum):
    TENDER = "tender"
    RELIEF = "relief"
    TOW = "tow"
    ASSISTANCE = "assistance"
    ABANDON = "abandon"


class HelpCame(Notice):
    ship: str
    help: str


class PartsOnLien(Notice):
    ship: str
    added_credits: Credits


class CameHome(Notice):
    lost: str
    ship: str
    system: str


def tender_food(ship: Ship, now: Seconds) -> int:
    """Return the person-days of food that a tender brings, to top the stores up to two packages."""
    stocked = 2 * stores.package_person_days(fitting(ship))
    return max(0, stocked - consumption.provisions_at(ship, now))


class AwaitHelp(Step, frozen=True, tag="await_help"):
    binding = True

    help: Help
    price: Credits
    seconds: Seconds
    """The length of the wait. Destination assistance rolls 1D6 weeks, and this is only the mean."""
    destination_id: int | None = None
    duties: tuple[str, ...] = ()
    """The duties for which relief crew are signed on."""
    lien: Credits = 0
    """The amount that is added to the ship's lien for parts."""

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        projected.now = projected.due
        projected.system_id = self.destination_id or projected.system_id

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        if ship.phase is Phase.DOCKED:
            fee = berth.berthing_due(ship, universe.now)
            debts.pay(
                universe, ship, Charge(TransactionKind.BERTHING, fee), system_name(ship.system_id)
            )
            errands.abandon(ship.captain_id)
        debts.pay(universe, ship, Charge(TransactionKind.RESCUE, self.price), self.help)
        if self.lien:
            abandonment.add_to_lien(universe, ship, self.lien)
            notify(universe, ship.captain_id, PartsOnLien(ship.name, self.lien))
        if self.destination_id not in (None, ship.system_id):
            cargo.collect_tariffs(universe, ship)
            # Stop receiving mail now, or the ship would carry news faster than a Jump does.
            post.leave_beacon(universe, ship.captain_id)
            day.leave_behind(universe, ship)
            ship.system_id = None
        berth.set_phase(universe, ship, Phase.RESCUE)
        plan.courses = ()
        if self.help is not Help.ASSISTANCE:
            return self.seconds
        assistance.end(Captain.get_by_id(ship.captain_id))
        return universe.dice("assistance", ship.id).time(WEEK)

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        if self.help is Help.ABANDON:
            new = abandonment.replace_ship(universe, ship)
            notify(
                universe, ship.captain_id, CameHome(ship.name, new.name, system_name(new.system_id))
            )
            return StepResult.DONE
        consumption.settle(ship, universe.now)
        if self.help is Help.TENDER:
            ship.refined = fitting(ship).fuel_millitons - ship.unrefined
            ship.provisions += tender_food(ship, universe.now)
        self._sign_on_relief(universe, ship)
        if self.destination_id:
            ship.system_id, ship.station = self.destination_id, PORT
            ship.position = atlas.system(self.destination_id).position_pc
        berth.set_phase(universe, ship, Phase.HOLDING)
        notify(universe, ship.captain_id, HelpCame(ship.name, self.help))
        post.collect(universe, ship.captain_id)
        return StepResult.DONE

    def _sign_on_relief(self, universe: Universe, ship: Ship) -> None:
        names = person_names(universe.stream("relief", ship.id, universe.now))
        salary = RELIEF_SALARY_FACTOR * payroll.hired_salary(RELIEF_LEVEL)
        for duty in self.duties:
            skills = {hiring.SPECIALTIES[duty]: RELIEF_LEVEL}
            recruit = Recruit(
                name=next(names),
                role=duty,
                positions=1,
                characteristics=hiring.SCORES,
                skills=skills,
                course=None,
            )
            roster.sign_on(
                universe, ship, recruit, Contract("hired", ServiceTerms.SALARIED, salary)
            )
