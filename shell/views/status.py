"""The captain's status, and the phrases that other screens take from it."""

from msgspec import Struct

from models.legal_orders import Detention
from models.ships import FlightPlan, Peril, Phase, Ship
from models.trade import market_jobs_of
from shell.context import Context
from shell.screen.figures import money, plural, tonnage, tons, words
from shell.screen.page import Page
from shell.screen.result import Result
from shell.wording.routes import station_text
from shell.wording.sentences import sentence, worded
from sim.advice import alerts, routine
from sim.advice.income import pending_income
from sim.advice.runway import next_bills
from sim.core.facts import Refusal, Report
from sim.core.units import Credits, Millitons, Seconds
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.filed import current_step, filed, hold_of, last_stop
from sim.flight_plans.port_steps import AwaitsWatch
from sim.flight_plans.space_steps import Jump, Transfer, system_name
from sim.law.enforcement import Detained
from sim.money.journal import funds_of
from sim.ships import consumption, damage
from sim.ships.fitting import cargo_aboard, fitting, free_berths, obligations, passengers_aboard
from sim.worlds import atlas
from sim.yards import jobs


class InHand(Struct, frozen=True):
    work: str
    ready_at: Seconds

    def text(self, page: Page) -> str:
        return f"{words(self.work)}, until {page.calendar.countdown(self.ready_at)}"


def market_job_rows(captain_id: int) -> list[InHand]:
    """Return the captain's market searches and haggling that are under way."""
    return [InHand(errand.kind, errand.ends) for errand in market_jobs_of(captain_id)]


def whereabouts(phase: Phase, system: str | None) -> str:
    place = system or "empty space"
    match phase:
        case Phase.DOCKED:
            return f"docked at {place}"
        case Phase.JUMP:
            return "in Jump"
        case Phase.TRANSFER:
            return f"under way in {place}"
        case Phase.PLOTTING:
            return f"plotting a Jump in {place}"
        case Phase.WORKING:
            return f"at work in {place}"
        case Phase.RESCUE:
            return f"awaiting help in {system}" if system else "in the hands of rescuers"
        case Phase.HOLDING:
            return f"holding in {place}"


def bound_for(ship: Ship, plan: FlightPlan) -> str:
    """Return the name of the system where the plan ends, or of the place for a local plan."""
    system_id, ahead = last_stop(plan), filed(plan).steps[plan.cursor :]
    if system_id is None and not any(isinstance(step, Jump) for step in ahead):
        ends = (step.to for step in reversed(ahead) if isinstance(step, Transfer))
        return station_text(end) if (end := next(ends, None)) else system_name(ship.system_id)
    return system_name(system_id)


@worded
class ArrestOver(Refusal):
    """Your arrest stopped it, and that is over. To go on: plan resume"""


def why_held(context: Context) -> Report | None:
    """Return the reason why the flight plan has stopped, or None if it is not held."""
    hold = hold_of(context.plan)
    if hold and hold.code == Detained.code and not Detention.find(context.captain.id):
        return ArrestOver().report()
    return hold


def damage_list(hits: dict[str, int]) -> str:
    return ", ".join(f"{words(name)} ({plural(taken, 'hit')})" for name, taken in hits.items())


def spare_berths(ship: Ship) -> dict[str, int]:
    return {pool: free for pool, free in sorted(free_berths(ship).items()) if free > 0}


def berths_text(passengers: int, free: dict[str, int]) -> str:
    spare = ", ".join(f"{count} {pool}" for pool, count in free.items()) or "none"
    aboard = f"{plural(passengers, 'passenger')} aboard; " if passengers else ""
    return f"{aboard}{spare} free"


def belt_work(ship: Ship, plan: FlightPlan) -> tuple[str | None, Seconds | None]:
    """Return the current stage of a Belt Cycle and when it ends, or (None, None) if not mining."""
    working = plan.due is not None and ship.phase is Phase.WORKING
    mining = working and isinstance(current_step(plan), Belt)
    return (plan.progress.stage, plan.due) if mining else (None, None)


def show_work_under_way(
    page: Page, errands: list[InHand], belt_stage: str | None, ends: Seconds | None
) -> None:
    """Show the market jobs under way, and the stage of any Belt Cycle, which finishes at `ends`."""
    for errand in errands:
        page.field("Doing", errand.text(page))
    if belt_stage and ends:
        until = page.calendar.countdown(ends)
        page.field("Doing", f"Belt Cycle: {words(belt_stage)}, until {until}")


def _rounded_fuel(fuel: Millitons) -> Millitons:
    """Round fuel down to a tenth of a ton, unless that would show some fuel as none."""
    return fuel - fuel % 100 or fuel


class Status(Result, frozen=True):
    ship_name: str
    phase: Phase
    peril: Peril
    system: str | None
    starport: str | None
    destination: str | None
    arrives_at: Seconds | None
    dry_at: Seconds | None
    """When a ship that is waiting in space will have burnt its fuel."""
    hold: Report | None
    """Why the plan has stopped."""
    cash_credits: Credits
    restricted_credits: Credits
    pending_credits: Credits
    pending_at: Seconds | None
    fuel_millitons: Millitons
    unrefined_millitons: Millitons
    fuel_capacity_millitons: Millitons
    cargo_millitons: Millitons
    cargo_capacity_millitons: Millitons
    provisions_days: int
    passengers: int
    """How many passengers are aboard, awake or in low berths."""
    free_berths: dict[str, int]
    tasks: int
    """How many of the ship's Tasks are claimed, awarded or aboard."""
    tasks_due_at: Seconds | None
    in_hand: list[InHand]
    """The market searches and haggling that are under way."""
    belt_stage: str | None
    belt_stage_ends_at: Seconds | None
    hits: dict[str, int]
    work: str | None
    """The kind of repair or yard work under way on the ship, or None."""
    work_ends_at: Seconds | None
    bills_credits: Credits
    bills_at: Seconds | None
    """When the next bills fall due, or None during a lay-up."""
    alerts: list[Report]
    voyages_filed: int
    further_voyages: int
    """How many more voyages the standing orders will take on."""

    @property
    def alongside(self) -> bool:
        return any(alert.code == alerts.Alongside.code for alert in self.alerts)

    @property
    def is_idle(self) -> bool:
        """Whether the ship is docked with nothing under way, while its bills still accrue."""
        busy = self.arrives_at or self.work or self.in_hand or self.further_voyages or self.hold
        return self.phase is Phase.DOCKED and self.bills_at is not None and not busy

    def show(self, page: Page) -> None:
        calendar = page.calendar
        port = f" (port {self.starport})" if self.starport else ""
        place = whereabouts(self.phase, self.system)
        lost = self.peril is Peril.LOST
        page.heading(f"{self.ship_name}, {'lost' if lost else place}{port}")
        in_peril = self.peril is not Peril.NONE
        for alert in self.alerts if in_peril else ():
            (page.say if self.alongside else page.warn)(sentence(alert, calendar))
        page.field("Time", calendar.moment(calendar.now))
        cash = money(self.cash_credits)
        if self.restricted_credits:
            cash += f"; {money(self.restricted_credits)} for ship's expenses"
        page.field("Cash", cash)
        if self.pending_credits:
            due = f", due about {calendar.moment(self.pending_at)}" if self.pending_at else ""
            page.field("Owed", f"{money(self.pending_credits)} in the mail{due}")
        if self.bills_at is not None:
            page.field("Bills", f"{money(self.bills_credits)} due {calendar.moment(self.bills_at)}")
        if lost:
            return
        fuel, unrefined = (
            _rounded_fuel(self.fuel_millitons),
            _rounded_fuel(self.unrefined_millitons),
        )
        crude = f" ({tons(unrefined)} unrefined)" if unrefined else ""
        page.field(
            "Ship",
            f"fuel {tonnage(fuel)}/{tons(self.fuel_capacity_millitons)}{crude}, "
            f"hold {tonnage(self.cargo_millitons)}/{tons(self.cargo_capacity_millitons)}, "
            f"food {plural(self.provisions_days, 'day')}",
        )
        if self.passengers or self.free_berths:
            page.field("Berths", berths_text(self.passengers, self.free_berths))
        if self.tasks_due_at is not None:
            first = "the first " if self.tasks > 1 else ""
            page.field("Tasks", f"{self.tasks}, {first}due {calendar.moment(self.tasks_due_at)}")
        show_work_under_way(page, self.in_hand, self.belt_stage, self.belt_stage_ends_at)
        if self.hits:
            page.field("Damage", damage_list(self.hits))
        if self.work and self.work_ends_at:
            page.field("Doing", f"{words(self.work)}, until {calendar.moment(self.work_ends_at)}")
        if self.arrives_at is not None and self.destination is None:
            page.field("Doing", f"refining fuel, until {calendar.countdown(self.arrives_at)}")
        elif self.arrives_at is not None:
            page.field("Bound", f"{self.destination}, about {calendar.countdown(self.arrives_at)}")
        if self.further_voyages:
            page.field("Then", f"{plural(self.further_voyages, 'more voyage')} on standing orders")
        for alert in () if in_peril else self.alerts:
            page.warn(sentence(alert, calendar))
        self.show_stoppage(page)
        if self.is_idle and not self.alerts:
            page.next("work")

    def show_stoppage(self, page: Page) -> None:
        """Warn if the ship is burning fuel while it waits in space, or if its plan is held."""
        calendar = page.calendar
        if self.dry_at is not None:
            dry = calendar.moment(self.dry_at)
            by_choice = self.hold is not None and self.hold.code == AwaitsWatch.code
            way_out = "" if by_choice else " See: rescue"
            page.warn(f"Waiting in space burns fuel, which lasts to {dry}.{way_out}")
        if self.hold:
            page.warn(f"The plan is held. {sentence(self.hold, calendar)}")


def status_of(context: Context) -> Status:
    """Gather everything that the status screen shows."""
    ship, plan, now = context.ship, context.plan, context.now
    funds = funds_of(ship.captain_id)
    tank = consumption.tank_at(ship, now)
    pending = pending_income(ship, now)
    job = jobs.job_of(ship)
    due, total = next_bills(context.captain)
    only_refining = ship.feedstock and plan.cursor + 1 == len(filed(plan).steps)
    busy = plan.due or ship.peril is not Peril.NONE
    belt_stage, stage_ends = belt_work(ship, plan)
    hold_destroyed = damage.is_destroyed(ship.hits, "hold")
    deadlines = [task.deadline for task in obligations(ship)]
    system = None if ship.system_id is None else atlas.system(ship.system_id)
    return Status(
        ship_name=ship.name,
        phase=ship.phase,
        peril=ship.peril,
        system=system.name if system else None,
        starport=system.profile.starport if system else None,
        destination=bound_for(ship, plan)
        if (plan.due or plan.hold) and not only_refining
        else None,
        arrives_at=plan.arrival,
        dry_at=None if busy else consumption.fuel_ends(ship, now),
        hold=why_held(context) if ship.peril is Peril.NONE else None,
        cash_credits=funds.liquid,
        restricted_credits=funds.restricted,
        pending_credits=sum(each.task.earned for each in pending),
        pending_at=max((each.expected for each in pending if each.expected), default=None),
        fuel_millitons=tank.fuel + ship.feedstock,
        unrefined_millitons=tank.unrefined + ship.feedstock,
        fuel_capacity_millitons=tank.capacity,
        cargo_millitons=cargo_aboard(ship),
        cargo_capacity_millitons=cargo_aboard(ship)
        if hold_destroyed
        else fitting(ship).cargo_millitons,
        provisions_days=consumption.provisions_at(ship, now) // max(1, ship.souls),
        passengers=passengers_aboard(ship),
        free_berths=spare_berths(ship),
        tasks=len(deadlines),
        tasks_due_at=min(deadlines, default=None),
        in_hand=market_job_rows(ship.captain_id),
        belt_stage=belt_stage,
        belt_stage_ends_at=stage_ends,
        hits=dict(ship.hits),
        work=job.kind if job else None,
        work_ends_at=job.ends if job else None,
        bills_credits=total,
        bills_at=due if context.captain.laid_up_at is None else None,
        alerts=[alert.report() for alert in alerts.current_alerts(context.captain, funds, total)],
        voyages_filed=plan.revision,
        further_voyages=routine.orders_of(ship.captain_id).voyages,
    )
