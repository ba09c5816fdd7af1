"""Standing orders for a berth: what a ship does by itself when its plan ends docked.

It takes a job with no fight in it, or the freight that `work` would put first, and stops at
anything that needs a decision.
"""

from contextlib import suppress

from models.people import Captain
from models.ships import FlightPlan, Phase, Ship
from models.trade import Routine, Task, TaskState
from sim.advice import career_jobs, work
from sim.advice.outlook import posts_carriage
from sim.careers import commissions, openings
from sim.core import events
from sim.core.facts import Notice, Refusal, Report
from sim.core.resolution import success_chance
from sim.core.units import DAY, WEEK, Credits, Seconds
from sim.core.universe import Universe
from sim.flight_plans import cautions, quote, rounds
from sim.flight_plans.filed import current_step
from sim.flight_plans.planning import Planner
from sim.flight_plans.port_steps import RoutineDue
from sim.flight_plans.quote import PlanQuote
from sim.players.notices import notify
from sim.ships import berth, damage
from sim.ships.fitting import obligations
from sim.ships.stores import Grade
from sim.trade import cargo, custody, searches
from sim.trade.searches import Method
from sim.yards import jobs, repair

MOST_VOYAGES = 12
VOYAGES_A_DAY = 4
"""The number of voyages that fills a real day at the usual clock rate."""
PATIENCE: Seconds = 3 * DAY
"""How long to wait for work. By then, every destination's offers have been posted afresh."""
LEAST_RECOVERY_CHANCE = 0.25
_NEEDS_THE_CAPTAIN = (
    cautions.MustAcknowledge,
    cautions.MayRunDry,
    cautions.MayGoHungry,
    cautions.LeavesAshore,
    cautions.TaskLate,
    cautions.WantedThere,
)


class TasksWaiting(Refusal):
    pass


class NoWorkInReach(Refusal):
    pass


class NeedsReview(Refusal):
    reason: Report


class TookWork(Notice):
    ship: str
    system: str
    payment_credits: Credits
    voyages: int


class TookJob(Notice):
    ship: str
    work: str
    vessel: str
    voyages: int


class MovedOn(Notice):
    ship: str
    system: str


class LastVoyage(Notice):
    ship: str
    system: str


class RoutineStopped(Notice):
    ship: str
    reason: Report


_NO_ORDERS = Routine()


def orders_of(captain_id: int) -> Routine:
    """Return a captain's standing orders. Do not change them: the default row is shared."""
    return Routine.find(captain_id) or _NO_ORDERS


def set_orders(universe: Universe, captain_id: int, **orders: int | bool) -> None:
    """Set a captain's standing orders. A ship that is idle at a berth follows them at once."""
    routine = Routine.find(captain_id) or Routine.create(id=captain_id, idle_since=None)
    for name, value in orders.items():
        setattr(routine, name, value)
    routine.idle_since = None
    events.schedule(universe, RoutineDue(captain_id), universe.now)


@events.on_event(RoutineDue)
def _follow(universe: Universe, event: RoutineDue) -> None:
    captain, routine = Captain.get_by_id(event.subject), Routine.get_by_id(event.subject)
    ship = Ship.get_by_id(captain.ship_id)
    plan = FlightPlan.get_by_id(ship.id)
    if ship.phase is not Phase.DOCKED or captain.laid_up_at is not None or current_step(plan):
        routine.idle_since = None
        return
    try:
        if routine.voyages and _keep_working(universe, ship, routine):
            return
    except Refusal as refusal:
        routine.voyages = 0
        notify(universe, captain.id, RoutineStopped(ship.name, refusal.report()))
    if routine.refuel:
        with suppress(Refusal):
            # Buy only refined fuel, since any other would spoil what is in the tanks.
            berth.buy_fuel(
                universe, ship, berth.quote_fuel(ship, universe.now, Grade.REFINED, wanted=None)
            )
    if routine.seek_buyers:
        _seek_a_buyer(universe, ship)


def can_repair(ship: Ship) -> bool:
    return not jobs.job_of(ship) and bool(damage.repairable(ship.hits)) and repair.has_shop(ship)


def _needs_field_recovery(universe: Universe, ship: Ship) -> bool:
    """Return whether the crew should mend the ship themselves before it leaves.

    That is slow, so they do it only if one more hit would destroy an installation, no Task is
    waiting, and they have a fair chance.
    """
    worn = (taken for name, taken in ship.hits.items() if name not in damage.PLATING)
    if damage.DESTROYED_AT - 1 in worn and not (jobs.job_of(ship) or obligations(ship)):
        with suppress(Refusal):
            return (
                success_chance(repair.next_attempt(universe, ship)[1].dm) >= LEAST_RECOVERY_CHANCE
            )
    return False


def _keep_working(universe: Universe, ship: Ship, routine: Routine) -> bool:
    """Start a repair, a wait for work or the next voyage, and return True.

    The caller catches a refusal without rolling back, so none may follow a half-made change.
    """
    now = universe.now
    if can_repair(ship):
        repair.begin_repair(universe, ship, repair.quote_repair(ship, now))
    elif _needs_field_recovery(universe, ship):
        repair.begin_recovery(universe, ship)
    if job := jobs.job_of(ship):
        events.schedule(universe, RoutineDue(routine.id), job.ends + 1)
        return True
    if (chosen := _next_voyage(universe, ship, routine)) is None:
        routine.idle_since = now if routine.idle_since is None else routine.idle_since
        events.schedule(universe, RoutineDue(routine.id), (now // DAY + 1) * DAY)
        return True
    voyage = chosen.quote if isinstance(chosen, career_jobs.JobQuote) else chosen
    if caution := next((c for _, c in voyage.found if isinstance(c, _NEEDS_THE_CAPTAIN)), None):
        raise NeedsReview(caution.report())
    routine.idle_since, there = None, voyage.end.here.name
    if isinstance(chosen, career_jobs.JobQuote):
        # Most jobs take only hours, so one counts as a voyage only if it runs into a new week.
        if voyage.arrives // WEEK > now // WEEK:
            routine.voyages -= 1
        commissions.accept(universe, ship, job_taken := chosen.opening)
        terms = job_taken.mission, job_taken.target.name, routine.voyages
        notify(universe, routine.id, TookJob(ship.name, *terms))
    else:
        routine.voyages -= 1
        took = TookWork(ship.name, there, voyage.payment, routine.voyages)
        notify(universe, routine.id, took if voyage.offers else MovedOn(ship.name, there))
    if not routine.voyages:
        notify(universe, routine.id, LastVoyage(ship.name, there))
    quote.file(universe, ship, voyage, keeps_draft=True)
    return True


def _next_voyage(
    universe: Universe, ship: Ship, routine: Routine
) -> PlanQuote | career_jobs.JobQuote | None:
    """Return the plan or the career job to take next, or None to wait a day."""
    planner = Planner(ship, universe.now)
    if held := commissions.to_do(universe, ship):
        if held.mission in openings.FORCEFUL:
            raise commissions.CommissionInHand(held.code)
        # The ship came back without the job's evidence. Give up, since retrying might never end.
        commissions.give_up(universe, ship.captain_id)
    if owed := obligations(ship):
        return _for_tasks(universe, planner, owed)
    options, _ = work.rank_work(universe, planner, work.CarriageLimits())
    freight = options[0].outlook_per_day if options else 0
    for duty in career_jobs.rank_jobs(universe, planner):
        if duty.is_safe and duty.beats(freight):
            return duty
    if options:
        return options[0].quote
    patient = routine.idle_since is None or universe.now < routine.idle_since + PATIENCE
    if patient and posts_carriage(planner.present.here):
        return None
    if (route := work.better_port(universe, planner)) is None:
        raise NoWorkInReach
    return work.quote_along(universe, planner, planner.items_of(route))


def _for_tasks(universe: Universe, planner: Planner, owed: list[Task]) -> PlanQuote | None:
    """Return a plan for the Tasks owed, or None while a claim at this port awaits its answer."""
    ship, here = planner.ship, planner.uncollected()
    if set(owed) != {*custody.tasks_aboard(ship), *rounds.awaited(ship)} or any(
        task.state is TaskState.AWARDED for task in here
    ):
        raise TasksWaiting
    if here:
        return None
    if not (items := planner.items_for_tasks(include_unanswered=False)):
        raise TasksWaiting
    return work.quote_along(universe, planner, items)


def _seek_a_buyer(universe: Universe, ship: Ship) -> None:
    """Start a buyer search for the most valuable lot with no buyer, by the likelier method."""
    wanted = {lead.lot for lead in searches.leads_here(ship, universe.now)}
    lots = (lot for lot in cargo.own_lots(ship) if lot.code not in wanted)
    for lot in sorted(lots, key=lambda lot: -lot.unit_price * lot.millitons):
        attempts = []
        for method in (Method.PHYSICAL, Method.ONLINE):
            with suppress(Refusal):
                attempts.append(searches.quote_buyers(universe, ship, method, lot, lot.millitons))
        if attempts:
            return searches.begin(universe, ship, max(attempts, key=lambda each: each.chance))
    return None
