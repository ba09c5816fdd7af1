"""Listing the vessels in the system, and intercepting one."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain, groupby, islice, zip_longest
from typing import Annotated

from msgspec import Struct

from models.damage import DAMAGE
from models.encounters import Contact, Purpose, VesselRole
from models.flight import Station
from models.ships import Ship
from shell.arguments.flight import ACK
from shell.arguments.places import find_station
from shell.arguments.rows import remember_rows
from shell.context import Context
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Span, Suggestion, Text, Unpaged
from shell.syntax.matching import choose, key
from shell.syntax.misuse import MissingArgument
from shell.views.plan_preview import PlanPreview, propose_voyage
from shell.wording.routes import station_text
from shell.wording.sentences import worded
from sim.advice import career_jobs
from sim.careers import commissions, openings
from sim.combat import beliefs
from sim.combat.vessel import IDENTIFIED
from sim.contacts import background, sensors
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.encounters import distress, fights, interception, scan, wrecks
from sim.flight_plans.planning import Planner
from sim.players import listings
from sim.ships.catalogue import catalogue_ship

PAGE, MOST_LISTED = 14, 200
_PURPOSES = {
    Purpose.HAIL: "exchange identities",
    Purpose.INSPECT: "make a close sensor pass",
    Purpose.ESCORT: "as ordered",
    Purpose.PATROL: "as ordered",
    Purpose.ARREST: "search it for someone wanted",
    Purpose.DEMAND: "demand its cargo",
    Purpose.ATTACK: "drive it off or destroy it",
    Purpose.CAPTURE: "take it as a prize",
    Purpose.ASSIST: "defend it, or rescue and salvage what is left",
}
_THEN = Choice("by default dock, unless it is a crime", ("dock", "stay"), label="dock|stay")
_SELF_DECLARED = VesselRole.POLICE, VesselRole.NAVY, VesselRole.CAPTAIN


@worded
class TargetGone(Refusal):
    """{vessel} is no longer to be found here. To give up the job: career drop"""

    vessel: str


class ContactRow(Struct, frozen=True):
    id: str
    """The vessel's transponder code."""
    name: str
    declared_class: str | None
    """The class that the vessel claims to be, which may be false."""
    flag: str | None
    """What the vessel declares itself to be: police, navy, hospital, captain (a player) or None."""
    is_target: bool
    """Whether the captain's order, commission or bounty names the vessel."""
    place: str
    state: str | None
    """The vessel's state: berthed, inbound, in combat, wreck or None."""
    in_range: bool
    """Whether the vessel is within range of the ship's sensors."""
    sensed_class: str | None
    """The vessel's true class if it is identified, its size class if not, or None if unsensed."""
    sensed_tons: int | None
    confidence_percent: int
    assessment: str
    outlook_percent: int | None

    @property
    def claim(self) -> str:
        return self.declared_class or "nothing"

    @property
    def flagged(self) -> str:
        if not self.flag:
            return ""
        return f" ({'player' if self.flag == VesselRole.CAPTAIN else self.flag})"

    @property
    def sensed(self) -> str:
        if self.sensed_tons is None:
            return "transponder only"
        guess = "perhaps " if self.confidence_percent < sensors.confidence(IDENTIFIED) else ""
        return f"{self.sensed_class}, {guess}{self.sensed_tons:,} t"

    @property
    def odds(self) -> str:
        if self.outlook_percent is None:
            return self.assessment
        return f"{self.assessment}: {self.outlook_percent}% in a fight"


def _state(context: Context, contact: Contact, near: bool) -> str | None:
    if contact.berthed:
        return "berthed"
    if contact.wrecked:
        return "wreck"
    if contact.ship_id and scan.is_in_flight(Ship.get_by_id(contact.ship_id)):
        return "inbound"
    if (engaged := fights.involving(contact)) is None:
        return None
    seen = near or distress.has_reached(context.ship, context.now, contact, engaged[0].began)
    return "in combat" if seen else None


def _is_target(context: Context, contact: Contact) -> bool:
    named = contact.task_id or commissions.naming(context.captain.id, contact)
    return bool(named) and not contact.wrecked


def row_for(context: Context, contact: Contact, near: bool) -> ContactRow:
    """Describe a vessel as the ship senses it. `near` says whether it is in sensor range."""
    total, apparent, kind, outlook = 0, None, None, sensors.UNKNOWN
    if near and not contact.wrecked:
        build = scan.build_of(contact)
        total = scan.sensed_by(context.universe, context.ship, contact)
        apparent = beliefs.apparent(build, total)
        outlook = sensors.outlook(scan.own_build(context.ship), build, total)
        kind = beliefs.SIZE_CLASSES[beliefs.size_class(build.tons)] if apparent else None
    if total >= IDENTIFIED:
        kind = catalogue_ship(contact.class_id).name if contact.class_id else contact.declared
    flag = contact.calling if contact.calling in _SELF_DECLARED else None
    return ContactRow(
        id=contact.code,
        name=contact.name,
        declared_class=contact.declared or None,
        flag="hospital" if contact.hospital else flag,
        is_target=_is_target(context, contact),
        place=station_text(contact.station),
        state=_state(context, contact, near),
        in_range=near,
        sensed_class=kind,
        sensed_tons=apparent.tons if apparent else None,
        confidence_percent=sensors.confidence(total),
        assessment=outlook.assessment,
        outlook_percent=outlook.outlook_percent,
    )


class Contacts(Result, frozen=True):
    rows_field = "contacts"
    contacts: list[ContactRow]
    """The vessels in sensor range, then those elsewhere, then those at a berth."""
    more: bool

    def cut_short(self) -> str | None:
        return f"Only {MOST_LISTED} vessels are listed, and there are more." if self.more else None

    def show(self, page: Page) -> None:
        if not self.contacts:
            return page.say("No other vessel is about.")
        for group, members in groupby(enumerate(self.contacts, 1), lambda each: _group(each[1])):
            title, columns, cells = _GROUPS[group]
            page.heading(title)
            rows = ((str(n), _label(row), row.claim, *cells(row)) for n, row in members)
            page.table((*_COLUMNS, *columns), rows)
        if self.more:
            full = len(self.contacts) > PAGE
            page.say((full and self.cut_short()) or "There are more. See: contacts --all")
        return page.next("intercept ROW")


def _label(row: ContactRow) -> str:
    target = " (your target)" if row.is_target else ""
    state = f" ({row.state})" if row.state in ("in combat", "wreck") else ""
    return row.name + row.flagged + target + state


def _group(row: ContactRow) -> int:
    """Return the index in `_GROUPS` of the table that lists this row."""
    return 2 if row.state == "berthed" else 0 if row.in_range else 1


def _sensor_cells(row: ContactRow) -> tuple[str, ...]:
    if row.sensed_class is None:
        return "adrift" if row.state == "wreck" else "too faint", ""
    return f"{row.sensed_class}, {row.confidence_percent}%", row.assessment


def _place_cells(row: ContactRow) -> tuple[str, ...]:
    place = row.place.removeprefix("the ")
    return (f"bound for {place}" if row.state == "inbound" else place,)


_COLUMNS = Column("#", right=True), Column("Vessel", wraps=True), Column("Claims", optional=True)
_GROUPS: tuple[tuple[str, tuple[Column, ...], Callable[[ContactRow], tuple[str, ...]]], ...] = (
    (
        "In sensor range",
        (Column("Sensed", folds=True), Column("Outlook", folds=True)),
        _sensor_cells,
    ),
    ("Elsewhere", (Column("Place", folds=True),), _place_cells),
    ("At a berth", (), lambda row: ()),
)


@command("contacts", topic="Combat", example="contacts")
def list_contacts(
    context: Context, *, all_: Annotated[bool, Unpaged(f"up to {MOST_LISTED}")] = False
) -> Contacts:
    """List the vessels in this system.

    What each claims to be is its own word, and a pirate lies. What is sensed is your own
    sensors' work, with their confidence. It is rolled once a game day for each vessel where you
    are. The outlook is for a fight with it. See: help encounters
    """
    universe, ship, most = context.universe, context.ship, MOST_LISTED if all_ else PAGE
    many = (
        wrecks.seen_from(ship, context.now),
        scan.tracked(universe, ship),
        scan.berthed(universe, ship),
    )
    kinds = scan.background_vessels(universe, ship), *(islice(some, most + 1) for some in many)
    # Interleave the kinds, so that a crowd of one kind cannot push another off the list.
    found = [each for some in zip_longest(*kinds) for each in some if each]
    near = set()
    for each in found:
        with _unless_damaged(each):
            if scan.is_in_sensor_range(ship, each, context.now):
                near.add(each.code)

    def priority(contact: Contact) -> tuple[bool, ...]:
        return not _is_target(context, contact), contact.berthed, contact.code not in near

    rows = []
    for each in sorted(found, key=priority)[:most]:
        with _unless_damaged(each):
            rows.append(row_for(context, each, each.code in near))
    rows.sort(key=lambda row: (_group(row), row.place))
    remember_rows(context, "contacts", (row.id for row in rows))
    return Contacts(rows, len(found) > most)


def _unless_damaged(contact: Contact) -> AbstractContextManager[None]:
    """Leave out another player's ship if its records are damaged."""
    return suppress(*DAMAGE) if contact.ship_id else nullcontext()


def _findable(context: Context) -> Iterator[Contact]:
    adrift = wrecks.seen_from(context.ship, context.now)
    return chain(adrift, scan.contacts(context.universe, context.ship))


def _suggest(context: Context) -> Iterator[Suggestion]:
    for contact in islice(_findable(context), MOST_LISTED):
        yield contact.name, f"{contact.code}, {station_text(contact.station)}"


def _find(context: Context, typed: str) -> Contact:
    by_code = {each.code: each for each in _findable(context)}
    if typed.upper() in by_code:
        return by_code[typed.upper()]
    if typed.isascii() and typed.isdecimal():
        (code,) = listings.row(context.player.id, "contacts", int(typed))
        if code not in by_code:
            raise listings.Stale("contacts")
        return by_code[code]
    # Two vessels may share a name, and then only the transponder tells them apart.
    names = Counter(key(each.name) for each in by_code.values())
    named = {
        (f"{c.name} {c.code}" if names[key(c.name)] > 1 else c.name): c for c in by_code.values()
    }
    return choose("vessel", typed, named)


def _target(context: Context) -> Contact:
    """Return the vessel here that the captain's order, commission or bounty names."""
    universe, held = context.universe, commissions.current_commission(context.captain.id)
    if held and held.target in scan.background_vessels(universe, context.ship):
        return held.target
    for quarry in background.bounty_targets(universe, context.ship.system_id, context.captain.id):
        return quarry
    if held:
        raise TargetGone(held.target.name)
    raise MissingArgument("VESSEL", command.commands["intercept"].usage)


def _usual_purpose(context: Context, contact: Contact) -> Purpose:
    if contact.wrecked:
        return Purpose.ASSIST
    if ordered := commissions.naming(context.captain.id, contact):
        return openings.PURPOSES[ordered.mission]
    if contact.task_id:
        return Purpose.ATTACK
    return (
        Purpose.ASSIST
        if interception.is_calling(context.ship, contact, context.now)
        else Purpose.HAIL
    )


def _returns(then: str | None) -> bool | None:
    """Return whether `--then` asks to dock afterwards, or None if it was not given."""
    return None if then is None else then == "dock"


@command("intercept", topic="Combat", when=ACTIVE, confirm=True, example="intercept 1 --to hail")
def intercept(
    context: Context,
    vessel: Annotated[
        str | None, Text("a row of contacts, a name or a transponder", suggest=_suggest)
    ] = None,
    *,
    to: Annotated[
        Purpose | None,
        Choice("by default, as ordered, or to assist or hail it", _PURPOSES, label="WHAT"),
    ] = None,
    watch: Annotated[
        Seconds | None, Span("how long to wait if it is not there", label="TIME")
    ] = None,
    then: Annotated[str | None, _THEN] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Fly to another vessel, in place of your flight plan.

    With no vessel, it is the one that your order, commission or bounty names. A player's ship in
    flight is caught on its way if your thrust allows, and one at a berth is watched for as it
    leaves. To assist is to join a vessel's defense if the odds allow, or to rescue the survivors
    and salvage the cargo of a wreck.

    Force is lawful only under a warrant, an order or a commission that names the vessel, a combat
    bounty, or to defend a ship under attack. Any other is piracy. See: help law
    """
    contact = _target(context) if vessel is None else _find(context, vessel)
    purpose = to or _usual_purpose(context, contact)
    planner = Planner(context.ship, context.now)
    quote = career_jobs.quote_intercept(
        context.universe, planner, contact, purpose=purpose, watch=watch, returns=_returns(then)
    )
    return propose_voyage(context, quote, ack)


_WATCHING = {
    each: about
    for each, about in _PURPOSES.items()
    if each not in (Purpose.ESCORT, Purpose.PATROL, Purpose.ASSIST)
}


@command("watch", topic="Combat", when=ACTIVE, confirm=True, example="watch arrival --for 6h")
def watch_for(
    context: Context,
    place: Annotated[
        str | None, Text("port, arrival, departure or a body; by default, here")
    ] = None,
    *,
    for_: Annotated[
        Seconds, Span("up to 7d; by default 1d", label="TIME")
    ] = career_jobs.USUAL_WATCH,
    to: Annotated[Purpose, Choice("by default, hail it", _WATCHING, label="WHAT")] = Purpose.HAIL,
    then: Annotated[str | None, _THEN] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Lie in wait at a locus or a body, for the first civilian vessel there.

    A player's ship that stops short of you, or passes by, is chased if your thrust can catch it
    in the time that is left. With --to arrest, it lets pass every vessel that has no warrant
    against it.
    """
    planner = Planner(context.ship, context.now)
    station: Station = find_station(planner.outset.here, place) if place else planner.outset.station
    return propose_voyage(
        context, career_jobs.quote_watch(planner, station, to, for_, _returns(then)), ack
    )
