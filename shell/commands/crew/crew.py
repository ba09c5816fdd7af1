"""The people in a captain's service, their duties and their courses."""

from collections import Counter
from typing import Annotated

from msgspec import field

from models.people import (
    Career,
    Injury,
    Person,
    PersonPlace,
    ServiceTerms,
    Severity,
    people_aboard,
    people_of,
)
from models.ships import Ship
from shell.arguments.people import WHO, WHO_FIRST, find_person
from shell.arguments.systems import system_name
from shell.context import Context
from shell.screen.figures import money, plural, words
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Several
from shell.views.people import Sheet, show_person, uncovered, warn_of_vacancies
from shell.views.successor import SUCCESSOR, Successor, successor
from sim.core.names import clean_name
from sim.core.units import WEEK, Credits, Seconds
from sim.crew import complement, roster
from sim.estate import succession
from sim.people import health, injuries, training
from sim.people.morale import QUITS_BELOW, Mood, mood, morale_dm
from sim.people.traits import CHARACTERISTICS, PHYSICAL, ROLES, SKILL_NAMES
from sim.ships.fitting import fitting
from sim.worlds import atlas

_PLACES = {
    PersonPlace.LEAVE: "on leave",
    PersonPlace.HOSPITAL: "in hospital",
    PersonPlace.SURGERY: "in surgery",
    PersonPlace.ASHORE: "ashore",
}


class PersonRow(Sheet, frozen=True):
    id: int
    training_ends_at: Seconds | None
    duties: tuple[str, ...]
    complement: int
    condition: str
    wounds: dict[str, int]
    injuries: tuple[Injury, ...]
    wound_dm: int
    """The DM that the person's wounds apply to every task."""
    fatigue: int
    terms: ServiceTerms
    salary_credits: Credits
    arrears_credits: Credits
    prize_share_percent: int
    morale: int
    mood: Mood
    loyalty: int
    risk_tolerance: int
    ship_name: str
    place: PersonPlace
    system: str | None
    booked_until_at: Seconds | None
    in_contact: bool
    """Whether the person is in contact. For someone left behind, the row is as last seen."""

    @property
    def post(self) -> str:
        team = f" x{self.positions}" if self.complement > 1 else ""
        short = f"/{self.complement}" if self.positions < self.complement else ""
        return words(self.role) + team + short

    @property
    def doing(self) -> str:
        if not self.in_contact:
            return f"at {self.system}"
        return _PLACES.get(self.place) or duty_list(self.duties)


def duty_list(duties: tuple[str, ...]) -> str:
    return " and ".join(map(words, duties)) or "off watch"


def _injury_list(person: PersonRow) -> list[str]:
    if person.positions > 1:
        counts = Counter(injury.severity for injury in person.injuries)
        points = plural(sum(injury.points for injury in person.injuries), "point")
        return [*(f"{counts[s]} {s}" for s in reversed(Severity) if counts[s]), f"{points} to heal"]
    return [f"{words(i.location)} ({i.severity}, {i.points} to heal)" for i in person.injuries]


def _show_record(page: Page, person: PersonRow) -> None:
    until = person.booked_until_at
    booked = f" until {page.calendar.moment(until)}" if until else ""
    page.field("Ship", person.ship_name)
    page.field("Duty", person.doing + booked)
    lost = [f"{name} -{points}" for name, points in person.wounds.items()]
    tired = [f"fatigue {person.fatigue}"] if person.fatigue else []
    seen = "" if person.in_contact else ", when last seen"
    dm = [f"{person.wound_dm} on tasks"] if person.wound_dm else []
    page.items("Health", [person.condition + seen, *dm, *lost, *tired])
    if person.injuries:
        page.items("Wounds", _injury_list(person))
    show_person(page, person, person.training_ends_at)
    if person.terms is ServiceTerms.CAPTAIN:
        return
    pay = f"{money(person.salary_credits)} a month" if person.salary_credits else "by the navy"
    share = f", {person.prize_share_percent}% prize share" if person.prize_share_percent else ""
    owed = f"; owed {money(person.arrears_credits)}" if person.arrears_credits else ""
    page.field("Pay", pay + share + owed)
    records = f"loyalty {person.loyalty}, risk tolerance {person.risk_tolerance}"
    page.field("Morale", f"{person.morale}, {person.mood}; {records}")


def _warn_of(page: Page, person: PersonRow, health_shown: bool = True) -> None:
    """Warn of a person's poor health or morale, and name the command that would help."""
    if not person.in_contact or person.place is PersonPlace.DEAD:
        return
    untreated = person.place not in (PersonPlace.HOSPITAL, PersonPlace.SURGERY)
    if untreated and len(person.wounds) == len(PHYSICAL):
        page.warn(f"{person.name} is {person.condition}. In port: crew hospital, or crew surgery")
    elif untreated and person.wound_dm:
        cost = f": {person.wound_dm} on tasks" if person.condition != "unconscious" else ""
        cures = "crew rest, or in port crew hospital" if cost and person.duties else "crew hospital"
        page.warn(f"{person.name} is {person.condition}{cost}. See: {cures}")
    elif person.condition != "fit" and not health_shown:
        page.warn(f"{person.name} is {person.condition}.")
    if dm := morale_dm(person.morale):
        quits = person.morale < QUITS_BELOW and person.terms is ServiceTerms.SALARIED
        risk = f"{dm} on tasks" + (", and may quit" if quits else "")
        cure = "crew pay" if person.arrears_credits else "crew leave"
        page.warn(f"{person.name} is {person.mood}: {risk}. See: {cure}")


def _row(person: Person) -> PersonRow:
    conditions = {
        "dead": person.place is PersonPlace.DEAD,
        "unconscious": not health.is_conscious(person),
        "seriously wounded": health.is_seriously_wounded(person) or injuries.task_dm(person),
        "exhausted": health.is_exhausted(person),
        "hungry": person.hungry_days,
        "wounded": person.wounds or injuries.serious(person),
        "grazed": person.injuries,
        "tired": person.fatigue,
    }
    return PersonRow(
        name=person.name,
        role=person.role,
        positions=person.strength,
        characteristics={name: health.current(person, name) for name in CHARACTERISTICS},
        skills=dict(person.skills),
        training=person.course,
        id=person.number,
        training_ends_at=training.course_ends(person),
        duties=person.duties,
        complement=person.complement,
        condition=next((name for name, holds in conditions.items() if holds), "fit"),
        wounds=dict(person.wounds),
        injuries=person.injuries,
        wound_dm=injuries.task_dm(person),
        fatigue=person.fatigue,
        terms=person.terms,
        salary_credits=person.salary * person.strength,
        arrears_credits=person.arrears,
        prize_share_percent=person.prize_share_percent,
        morale=person.morale,
        mood=mood(person.morale),
        loyalty=person.loyalty,
        risk_tolerance=person.risk_tolerance,
        ship_name=Ship.get_by_id(person.ship_id).name,
        place=person.place,
        system=system_name(roster.system_of(person)),
        booked_until_at=person.booked_until,
        in_contact=person.left_day is None,
    )


class CaptainSheet(Result, frozen=True):
    career: Career
    home: str
    ship_name: str
    captain: PersonRow

    def show(self, page: Page) -> None:
        page.heading(f"Captain {self.captain.name} of the {self.ship_name}")
        page.field("Career", f"{self.career}, out of {self.home}")
        _show_record(page, self.captain)
        _warn_of(page, self.captain)


@command("captain", topic="Crew", example="captain")
def captain(context: Context) -> CaptainSheet:
    """Show your captain's scores and skills."""
    record = context.captain
    person = _row(Person.get_by_id(record.person_id))
    return CaptainSheet(record.career, atlas.system(record.home_id).name, context.ship.name, person)


def vacancies_left_by(ship: Ship, person: Person) -> dict[str, int]:
    """Return the positions that would be empty without a person, in the duties that they stand."""
    after = complement.vacancies(fitting(ship), people_aboard(ship.id), person)
    before = complement.vacancies_aboard(ship)
    return {role: count for role, count in after.items() if count != before.get(role)}


class Crew(Result, frozen=True):
    rows_field = "crew"
    crew: list[PersonRow]
    free_places: int
    uncovered: list[str]
    """The flight duties that have an empty position."""
    vacancies: dict[str, int]
    """The number of empty positions in each of those."""
    one_wanted: bool
    """Whether one person was asked for, so that their sheet is shown in place of the list."""

    def show(self, page: Page) -> None:
        if self.one_wanted:
            page.heading(f"{self.crew[0].name}, {self.crew[0].post}")
            _show_record(page, self.crew[0])
            return _warn_of(page, self.crew[0])
        columns = (
            Column("#", right=True),
            Column("Name"),
            Column("Duty", wraps=True),
            Column("Health", optional=True),
            Column("Morale", right=True, optional=True),
            Column("Course", optional=True),
        )
        for ship in (ships := dict.fromkeys(person.ship_name for person in self.crew)):
            if len(ships) > 1:
                page.heading(ship)
            page.table(columns, (self._cells(p) for p in self.crew if p.ship_name == ship))
        page.say(f"There is room for {self.free_places or 'no'} more. For one sheet: crew NAME")
        for person in self.crew:
            _warn_of(page, person, health_shown=page.width >= 60)
        return warn_of_vacancies(page, self.vacancies)

    @staticmethod
    def _cells(person: PersonRow) -> tuple[str, ...]:
        team = person.post.removeprefix(words(person.role))
        course = SKILL_NAMES[person.training].split(" (")[0] if person.training else "none"
        morale = "" if person.terms is ServiceTerms.CAPTAIN else str(person.morale)
        return str(person.id), person.name, person.doing + team, person.condition, morale, course


@command("crew", topic="Crew", example="crew navigator")
def crew(context: Context, who: Annotated[str | None, WHO] = None) -> Crew:
    """List everyone in your service, or show one of them.

    A duty marked x3 is a team of three, led by the person named. Morale below 40 is -1 on
    their tasks; below 20 it is -2, and they may quit at any port.
    """
    people = people_of(context.captain.id) if who is None else [find_person(context, who)]
    free, empty = roster.free_places(context.ship), complement.vacancies_aboard(context.ship)
    return Crew([_row(p) for p in people], free, uncovered(empty), empty, who is not None)


class Assigned(Change, frozen=True):
    name: str
    duties: tuple[str, ...]
    uncovered: list[str]
    tiring: bool
    worsening: bool
    """Whether rest will deepen a serious wound."""
    vacancies: dict[str, int] = field(default_factory=dict)

    def describe(self, page: Page, will: str) -> None:
        doing = f"stand duty as {duty_list(self.duties)}" if self.duties else "rest, off watch"
        page.say(f"{self.name} {will} {doing}.")
        if self.tiring:
            page.warn("Under way, each day on two duties risks fatigue.")
        if self.worsening:
            page.warn("At rest this wound deepens each day, and can kill. See: crew hospital")
        warn_of_vacancies(page, self.vacancies)


def _assign(context: Context, who: str, duties: tuple[str, ...]) -> Proposal[Assigned]:
    person = find_person(context, who)
    roster.check_assignment(context.ship, person)
    tiring = len(duties) > 1 and context.universe.rules.house_rules
    worsening = (
        not duties and health.is_seriously_wounded(person) and health.endurance_dm(person) < 0
    )
    ship = context.ship
    empty = complement.vacancies(fitting(ship), people_aboard(ship.id), person, duties)
    result = Assigned(
        person.name, duties, uncovered(empty), tiring=tiring, worsening=worsening, vacancies=empty
    )
    return Proposal(result, lambda: roster.assign(context.universe, person, duties))


@command("crew assign", topic="Crew", example="crew assign steward steward,medic")
def assign(
    context: Context,
    who: Annotated[str, WHO_FIRST],
    duties: Annotated[list[str], Several("one or more, with commas", Choice("", ROLES))],
) -> Proposal[Assigned]:
    """Set the duties that someone stands.

    To leave a berth, the ship needs as many on pilot and engineer duty as its design has, and
    anyone can stand in. A Jump with no tape needs a navigator.
    Of those on a duty, the best takes its tasks. Fatigue is -2, and at 2 it stops work for a day.
    """
    return _assign(context, who, tuple(dict.fromkeys(duties)))


@command("crew rest", topic="Crew", example="crew rest steward")
def rest(context: Context, who: Annotated[str, WHO]) -> Proposal[Assigned]:
    """Take someone off watch.

    At full rest a wound heals 1D6 points a day and not one, and any fatigue clears at midnight.
    A serious wound changes only by the END DM, so with END below 6 it gets worse.
    A wound with a location mends by 1 + END DM a day, at least 1, and only at rest.
    Put them back with crew assign.
    """
    return _assign(context, who, ())


class Course(Result, frozen=True):
    name: str
    skill: str
    level: int
    weeks: int
    ready_at: Seconds
    dropped: str | None
    weeks_lost: int

    def show(self, page: Page) -> None:
        goal = f"{SKILL_NAMES[self.skill]} {self.level}"
        ready = page.calendar.moment(self.ready_at)
        page.say(f"{self.name} needs {plural(self.weeks, 'week')} for {goal}, until {ready}.")
        if self.dropped and self.weeks_lost:
            page.warn(
                f"That discards {plural(self.weeks_lost, 'week')} of {SKILL_NAMES[self.dropped]}."
            )

    def done(self, page: Page) -> None:
        page.say("The course has begun.")


@command("crew train", topic="Crew", confirm=True, example="crew train navigator electronics")
def train(
    context: Context,
    who: Annotated[str, WHO_FIRST],
    skill: Annotated[str, Choice("see: help skills", SKILL_NAMES)],
) -> Proposal[Course]:
    """Start someone on a skill's next level.

    It takes a week for each level they hold in all skills, plus the level sought; a new skill
    starts at 0. Duty does not slow it. Changing course discards the progress so far.
    """
    person, now = find_person(context, who), context.now
    roster.check_in_contact(person)
    training.check_course(person, skill)
    weeks = training.training_weeks(person.skills, skill)
    level = training.next_level(person.skills, skill)
    lost = (now - person.course_began) // WEEK if person.course else 0
    result = Course(
        name=person.name,
        skill=skill,
        level=level,
        weeks=weeks,
        ready_at=now + weeks * WEEK,
        dropped=person.course,
        weeks_lost=lost,
    )
    terms = person.id, skill, weeks, person.course, lost
    return Proposal(result, lambda: training.begin_course(context.universe, person, skill), terms)


@command(
    "captain succeed", topic="Crew", when=ACTIVE, confirm=True, example="captain succeed Bo Quill"
)
def succeed(context: Context, name: Annotated[str, SUCCESSOR]) -> Proposal[Successor]:
    """Name the successor to a captain who has died.

    They take over the ship and the books. If nobody is left alive on a ship in space, it is
    lost, and one like it is supplied at home under a new lien.
    """
    universe, captain = context.universe, context.captain
    terms = succession.quote_succession(universe, captain, clean_name(name))
    result = successor(context, terms, lost=[context.ship], cash=0)
    return Proposal(result, lambda: succession.succeed(universe, captain, terms))
