"""What a port does about a warrant or an impound order. Rulebook: Prizes and warrants."""

from models.legal_orders import Detention
from models.people import Captain, Person, people_aboard
from models.ships import Phase, Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, roll_task, skill_dm
from sim.core.units import DAY, Seconds, ceil_div
from sim.core.universe import Universe
from sim.crew import melee
from sim.estate.history import record
from sim.law import warrants
from sim.legal_orders import orders
from sim.legal_orders.filing import WarrantCheckDue
from sim.legal_orders.orders import Order
from sim.mail import knowledge
from sim.mail.envelopes import Message, Party, Role
from sim.news import standings
from sim.people.duty import in_emergency
from sim.people.traits import JACK
from sim.players.notices import notify
from sim.ships import berth
from sim.traffic import carriage
from sim.worlds import atlas
from sim.worlds.polities import polity_members

AT_HOME, ABROAD, ABROAD_ON_WEAK_EVIDENCE = 8, 14, 17
"""The sums of Law Level and severity at which a port acts on a warrant."""
STRONG_EVIDENCE = 75
DAYS_PER_SEVERITY, LONGEST_DAYS = 3, 27
MELEE_ROUNDS = 3


class Detained(Refusal):
    warrant: str
    ready_at: Seconds


class Impounded(Refusal):
    ship: str


class NotDetained(Refusal):
    pass


class Arrested(Notice):
    warrant: str
    system: str
    until_at: Seconds


class Released(Notice):
    system: str


class BrokeArrest(Notice):
    system: str


class Overpowered(Notice):
    system: str


class ArrestMade(Message, frozen=True, tag="arrest"):
    person: str
    by: str


def acts(
    warrant: Order | warrants.Accusation, law: int, *, issued_here: bool, at_home: bool
) -> bool:
    """Return whether a port with an authority office acts on a warrant.

    An office always acts on its own warrant for an offence against the authorities. For any other,
    Law Level plus severity must be high enough. `at_home` is whether the port is in the system or
    polity that issued the warrant.
    """
    if issued_here and warrant.cause != warrants.INTERCEPTION:
        return True
    abroad = ABROAD if warrant.evidence >= STRONG_EVIDENCE else ABROAD_ON_WEAK_EVIDENCE
    return law + warrant.severity >= (AT_HOME if at_home else abroad)


def _port_acts(warrant: Order | warrants.Accusation, office_id: int, system_id: int) -> bool:
    issued_here = system_id == office_id
    at_home = issued_here or system_id in polity_members(office_id)
    law = atlas.system(system_id).profile.law
    willing = acts(warrant, law, issued_here=issued_here, at_home=at_home)
    return willing and atlas.port(system_id).authority


def would_act(warrant: Order, system_id: int) -> bool:
    return _port_acts(warrant, warrant.office_id, system_id)


def acts_on_own(charge: warrants.Accusation, system_id: int) -> bool:
    """Return whether a port would act on a warrant that was filed in its own system."""
    return _port_acts(charge, system_id, system_id)


def name_of(ship: Ship) -> str:
    """Return the name of the ship's captain, as it appears in the mail."""
    return Party(Role.CAPTAIN, ship.captain_id).name


def concealment(captain_id: int) -> int:
    """Return the captain's Stealth DM, which makes a search for them harder."""
    skills = Person.get_by_id(Captain.get_by_id(captain_id).person_id).skills
    return skill_dm(skills.get("stealth"), skills.get(JACK, 0))


def finds(universe: Universe, ship: Ship, warrant: Order, occasion: int) -> bool:
    """Return whether the local police act on a warrant and find the captain.

    The same `occasion`, which is a time, always gives the same roll.
    """
    assert ship.system_id is not None
    if not would_act(warrant, ship.system_id):
        return False
    dms = {
        "Law": ceil_div(atlas.system(ship.system_id).profile.law, 2),
        "severity": warrant.severity,
    }
    dice = universe.stream("manhunt", warrant.id, ship.system_id, occasion)
    return roll_task(dice, dms, Difficulty.AVERAGE + concealment(ship.captain_id)).succeeded


@events.on_event(WarrantCheckDue)
def _recheck_warrants(universe: Universe, event: WarrantCheckDue) -> None:
    check_warrants(universe, Ship.get_by_id(Captain.get_by_id(event.subject).ship_id))


def check_warrants(universe: Universe, ship: Ship) -> None:
    """Detain a docked captain who is found, or release one who may no longer be held.

    Call this on docking. It schedules itself again while a warrant or resolution may be on its way.
    """
    if (held := Detention.find(ship.captain_id)) and _is_still_held(universe, ship, held):
        return None
    here, filed = ship.system_id, warrants.against(ship.captain_id)
    if ship.phase is not Phase.DOCKED or here is None or not filed:
        return None
    office, coming = warrants.Office(universe.now, here), False
    for warrant in filed:
        if office.knows_resolved(warrant):
            continue
        if not office.holds(warrant):
            coming = True
        elif warrant.row.evaded_at != ship.berthed_at and finds(
            universe, ship, warrant, ship.berthed_at
        ):
            return detain(universe, ship, warrant, atlas.system(here).name)
    if coming:
        events.schedule(universe, WarrantCheckDue(ship.captain_id), _next_mail(here, universe.now))
    return None


def _next_mail(system_id: int, now: Seconds) -> Seconds:
    """Return when the next carrier lands, or a day from now, as a player may bring mail sooner."""
    soon = now + DAY
    while (landed := carriage.last_landing(system_id, soon - 1)) > now:
        soon = landed
    return soon


def detain(universe: Universe, ship: Ship, warrant: Order, by: str) -> None:
    assert ship.system_id is not None
    until = universe.now + min(LONGEST_DAYS, DAYS_PER_SEVERITY * warrant.severity) * DAY
    Detention.create(
        id=ship.captain_id, warrant_id=warrant.id, system_id=ship.system_id, until=until
    )
    record(
        universe, ship.captain_id, Arrested(warrant.id, atlas.system(ship.system_id).name, until)
    )
    standings.announce(universe, ship.system_id, ArrestMade(name_of(ship), by))
    events.schedule(universe, WarrantCheckDue(ship.captain_id), universe.now)


def _is_still_held(universe: Universe, ship: Ship, held: Detention) -> bool:
    """Return True and schedule the next check if the detention goes on. Otherwise end it."""
    warrant, now = orders.warrant_against(held.id, held.warrant_id), universe.now
    if warrant and warrants.Office(now, held.system_id).enforces(warrant):
        if now < held.until:
            due = min(held.until, _next_mail(held.system_id, now))
            events.schedule(universe, WarrantCheckDue(held.id), due)
            return True
        # Time served is for those who cannot pay: the court still takes what it can.
        warrants.collect(universe, ship, warrant, warrants.still_owed(warrant))
        if warrant.lifted is None:
            warrants.resolve(universe, warrant, held.system_id, "time served")
        warrant.row.evaded_at = ship.berthed_at
    held.delete_instance()
    notify(universe, held.id, Released(atlas.system(held.system_id).name))
    return False


def check_at_large(captain_id: int) -> None:
    held = Detention.find(captain_id)
    if held and orders.warrant_against(captain_id, held.warrant_id):
        raise Detained(held.warrant_id, held.until)


def check_free(ship: Ship, now: Seconds) -> None:
    """Refuse to let a ship leave its berth if its captain is detained or it is impounded."""
    check_at_large(ship.captain_id)
    order, here = orders.impound_of(ship), ship.system_id
    if order is None or here is None or not atlas.port(here).authority:
        return
    if knowledge.view_at(here, now).has(order.office_id, order.issued):
        raise Impounded(ship.name)


def police_for(ship: Ship) -> melee.ComputerCrew:
    """Return the police who hold the captain. They outnumber the crew by the Law Level."""
    law = berth.docked_at(ship).profile.law
    return melee.ComputerCrew(melee.fighters(ship) + law, law // 4, "police")


def wins_melee(
    universe: Universe, attackers: melee.Party, defenders: melee.Party, subject: int, dm: int
) -> bool:
    """Fight the best of three rounds, with wounds, and return whether the attackers win.

    `dm` is added to the attackers' rolls, and `subject` is the id that keys the dice.
    """
    dice, won = universe.dice("resisted arrest", subject), 0
    for fought in range(1, MELEE_ROUNDS + 1):
        ours, theirs = melee.fighters(attackers), melee.fighters(defenders)
        if not (ours and theirs):
            return bool(ours)
        numbers = ours.bit_length() - theirs.bit_length()
        won += (round_won := dice.roll(2) + dm + numbers >= dice.roll(2))
        losses = melee.boarding_round(universe, dice, attackers, defenders, round_won)
        attackers, defenders = (
            side.after(lost) if isinstance(side, melee.ComputerCrew) else side
            for side, lost in zip((attackers, defenders), losses, strict=True)
        )
        if 2 * max(won, fought - won) > MELEE_ROUNDS:
            break
    return 2 * won > MELEE_ROUNDS


def tactics_of(ship: Ship) -> int:
    """Return the crew's best Military Tactics DM, or refuse if nobody is fit."""
    return in_emergency(people_aboard(ship.id), "INT", "tactics_military").dm


def quote_resistance(ship: Ship) -> warrants.Accusation:
    """Return the charge that resisting arrest would bring, or refuse if the crew cannot resist."""
    if (held := Detention.find(ship.captain_id)) is None:
        raise NotDetained
    tactics_of(ship)
    severity = warrant.severity if (warrant := orders.find(held.warrant_id)) else 1
    value = severity * warrants.VALUE_PER_SEVERITY // 10
    return warrants.Accusation("resisting arrest", value, complainant="the police")


def resist(universe: Universe, ship: Ship) -> None:
    charge, held = quote_resistance(ship), Detention.get_by_id(ship.captain_id)
    police, place = police_for(ship), atlas.system(held.system_id).name
    lost = wins_melee(universe, police, ship, ship.id, police.skill - tactics_of(ship))
    warrants.accuse(universe, ship, charge)
    if lost:
        return notify(universe, ship.captain_id, Overpowered(place))
    held.delete_instance()
    for warrant in warrants.against(ship.captain_id):
        warrant.row.evaded_at = ship.berthed_at
    return record(universe, ship.captain_id, BrokeArrest(place))
