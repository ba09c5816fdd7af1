"""Applying hits to a captain's people: their wounds, death timers and notices."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from models.people import Injury, Person, Severity, people_aboard
from models.ships import Ship
from sim.core.dice import Dice
from sim.core.facts import Notice
from sim.core.resolution import concurrent_dm
from sim.core.universe import Universe
from sim.people import duty, health, injuries
from sim.people.duty import Assignment
from sim.players.notices import notify, record_roll
from sim.ships import consumption
from sim.wounds import aftermath
from sim.wounds.hits import Hit
from sim.wounds.shots import Harm, Method

_MOST_MEDICS = 8
_MOST_ROLLS_KEPT = 12
"""The most rolls to stabilize that one exchange records, so that they do not flood `why`."""
_SEVERITIES = {
    Harm.GRAZE: Severity.GRAZE,
    Harm.SERIOUS: Severity.SERIOUS,
    Harm.LETHAL: Severity.CRITICAL,
}


class SeriousWound(Notice):
    name: str
    location: str


class KilledOutright(Notice):
    name: str
    location: str


class NotSaved(Notice):
    name: str
    location: str
    rounds: int


class Stabilized(Notice):
    name: str
    location: str
    medic: str


class TookDamage(Notice):
    name: str
    damage: int


class TookRads(Notice):
    name: str
    rads: int
    damage: int


class TeamCasualties(Notice):
    name: str
    wounded: int
    killed: int
    strength: int


class Losses(Struct, frozen=True):
    """A party's wounded and killed. A graze does not count as a wound."""

    wounded: int = 0
    killed: int = 0
    names: tuple[str, ...] = ()
    """The names of the captain's people among them. A team goes by its leader's name."""


class _Harmed:
    """What has happened to one person or team."""

    def __init__(self, person: Person) -> None:
        self.person = person
        self.fresh: list[Injury] = []
        self.damage = 0
        self.rads = 0
        self.wounded: set[int] = set()
        self.dead: set[int] = set()
        self.notices: list[Notice] = []


class Toll:
    """The hits on one ship's people in one exchange. Nothing is stored until `settle`."""

    def __init__(self, universe: Universe, dice: Dice, ship: Ship) -> None:
        self._universe, self._dice, self._ship = universe, dice, ship
        self._harmed: dict[int, _Harmed] = {}
        self._patients: Counter[int] = Counter()
        """The number of patients that each medic has had, by the medic's id."""
        self._medics: list[tuple[Person, Assignment, int]] | None = None

    def _of(self, person: Person) -> _Harmed:
        if person.id not in self._harmed:
            self._harmed[person.id] = _Harmed(person)
        return self._harmed[person.id]

    def take(self, person: Person, member: int, hits: Iterable[Hit], method: Method) -> None:
        """Note the hits on a person, or on one member of their team."""
        for hit in hits:
            if hit.damage:
                self._of(person).damage += hit.damage
            if hit.harm in _SEVERITIES and method is not Method.ATTRITION:
                location = injuries.BLUNT if hit.blunt else hit.location or ""
                wound = injuries.fresh(location, _SEVERITIES[hit.harm], member)
                self._of(person).fresh.append(wound)

    def irradiate(self, person: Person, rads: int, damage: int) -> None:
        harmed = self._of(person)
        harmed.rads, harmed.damage = harmed.rads + rads, harmed.damage + damage

    def settle(self) -> Losses:
        """Apply the hits, try to save the dying, tell the captain and return the losses.

        Everyone is wounded before anyone is treated, since a medic may be among them.
        """
        everyone = list(self._harmed.values())
        if not everyone:
            return Losses()
        for harmed in everyone:
            self._wound(harmed)
        for harmed in everyone:
            self._run_death_timers(harmed)
        for harmed in everyone:
            self._report(harmed)
        consumption.recount_aboard(self._universe, self._ship)
        names = tuple(each.person.name for each in everyone if each.wounded or each.dead)
        wounded = sum(len(each.wounded - each.dead) for each in everyone)
        return Losses(wounded, sum(len(each.dead) for each in everyone), names)

    def _wound(self, harmed: _Harmed) -> None:
        person = harmed.person
        person.untended_since = self._universe.now
        person.injuries = (*person.injuries, *harmed.fresh)
        for wound in harmed.fresh:
            if wound.severity is not Severity.GRAZE:
                harmed.wounded.add(wound.member)
            if wound.severity is Severity.SERIOUS:
                harmed.notices.append(SeriousWound(person.name, wound.location))
        if harmed.rads:
            harmed.notices.append(TookRads(person.name, harmed.rads, harmed.damage))
        elif harmed.damage:
            harmed.notices.append(TookDamage(person.name, harmed.damage))
        if harmed.damage:
            harmed.wounded = harmed.wounded or {0}
            if health.reduce_scores(person, harmed.damage):
                harmed.dead.add(0)

    def _run_death_timers(self, harmed: _Harmed) -> None:
        person, name = harmed.person, harmed.person.name
        fatal: dict[int, list[Injury]] = defaultdict(list)
        for wound in harmed.fresh:
            if wound.severity is Severity.CRITICAL:
                fatal[wound.member].append(wound)
        counts = injuries.wound_counts(person)
        for member, wounds in fatal.items():
            earlier = aftermath.WOUND_DM * (counts[member] - len(wounds))
            endurance = {"END": health.endurance_dm(person), "wounds": earlier}
            for wound in wounds:
                if member in harmed.dead:
                    break
                dying = aftermath.start_dying(self._dice, endurance)
                if medic := self._stabilize(person, dying, counts[member]):
                    harmed.notices.append(Stabilized(name, wound.location, medic))
                    continue
                harmed.dead.add(member)
                late = NotSaved(name, wound.location, dying.rounds)
                harmed.notices.append(
                    late if dying.rounds else KilledOutright(name, wound.location)
                )

    def _stabilize(self, patient: Person, dying: aftermath.Dying, wounds: int) -> str | None:
        """Try to stabilize a patient, and return the name of the medic who did, or None."""
        if not dying.rounds:
            return None
        medics = [
            (person, self._with_busy_dm(person, aid, members))
            for person, aid, members in self._best_medics()
        ]
        if dying.conscious:
            own = duty.assignment(patient, "EDU", "medicine", discretionary=False)
            hurt = own.modifiers | {"wounds": aftermath.WOUND_DM * wounds}
            medics.append((patient, Assignment(own.name, hurt)))
        if not medics:
            return None
        person, medic = max(medics, key=lambda each: each[1].dm)
        self._patients[person.id] += 1
        tries = aftermath.stabilize(self._dice, dying, medic.modifiers)
        saved = aftermath.is_saved(tries)
        outcome = "stabilized" if saved else "not stabilized"
        if self._patients.total() <= _MOST_ROLLS_KEPT:
            record_roll(
                self._universe,
                patient.captain_id,
                "stabilize",
                actor=medic.name,
                roll=tries[-1],
                outcome=outcome,
            )
        return medic.name if saved else None

    def _best_medics(self) -> list[tuple[Person, Assignment, int]]:
        """Return the best few medics, each with their modifiers and their number of members up."""
        if self._medics is None:
            fit = filter(duty.is_fit, people_aboard(self._ship.id))
            aid = [(p, duty.assignment(p, "EDU", "medicine", discretionary=False)) for p in fit]
            aid.sort(key=lambda each: -each[1].dm)
            self._medics = [(p, medic, health.members_up(p)) for p, medic in aid[:_MOST_MEDICS]]
        return self._medics

    def _with_busy_dm(self, person: Person, medic: Assignment, members: int) -> Assignment:
        """Return a medic's modifiers, with the DM for the patients that they already have."""
        dm = concurrent_dm(1 + self._patients[person.id] // members)
        return Assignment(medic.name, medic.modifiers | {"other patients": dm}) if dm else medic

    def _report(self, harmed: _Harmed) -> None:
        person, universe = harmed.person, self._universe
        team = person.strength > 1
        if harmed.dead:
            health.lose_members(person, harmed.dead)
        if not team:
            for notice in harmed.notices:
                notify(universe, person.captain_id, notice)
        elif harmed.wounded or harmed.dead:
            counts = len(harmed.wounded - harmed.dead), len(harmed.dead), person.strength
            notify(universe, person.captain_id, TeamCasualties(person.name, *counts))
        if not person.strength:
            health.announce_death(universe, person)
