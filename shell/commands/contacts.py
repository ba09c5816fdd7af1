"""The vessels about, and closing with one."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from msgspec import Struct

from models.encounters import Calling, Contact, Purpose
from models.flight import Station
from models.ships import Ship
from shell.bridge import Bridge
from shell.commands.names import remember_rows
from shell.commands.places import find_station
from shell.commands.preview import ACK, Voyage, propose_voyage
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Span, Suggestion, Text, Unpaged
from shell.syntax.matching import choose
from shell.syntax.misuse import MissingArgument
from shell.wording.routes import station_text
from shell.wording.sentences import worded
from sim.advice import duties
from sim.careers import commissions, openings
from sim.combat import beliefs
from sim.combat.vessel import IDENTIFIED
from sim.contacts import sensors
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.encounters import fights, scan
from sim.players import listings
from sim.ships.catalogue import catalogue_ship
from sim.voyage.planning import Planner

PAGE, MOST_LISTED = 20, 200
_PURPOSES = {
    Purpose.HAIL: "exchange identities",
    Purpose.INSPECT: "make a close sensor pass",
    Purpose.ESCORT: "as ordered",
    Purpose.PATROL: "as ordered",
    Purpose.ARREST: "search it for someone wanted",
    Purpose.DEMAND: "demand its cargo",
    Purpose.ATTACK: "drive it off or destroy it",
    Purpose.CAPTURE: "take it as a prize",
}
_THEN = Choice("by default dock, unless it is a crime", ("dock", "stay"), label="dock|stay")
_SELF_DECLARED = Calling.POLICE, Calling.NAVY, Calling.CAPTAIN


@worded
class TargetGone(Refusal):
    """{vessel} is no longer to be found here. To give up the job: career drop"""

    vessel: str


class ContactRow(Struct, frozen=True):
    id: str
    """Its transponder."""
    name: str
    declared_class: str | None
    """Only a claim."""
    flag: str | None
    """police, navy, or captain for a player."""
    place: str
    state: str | None
    """berthed, inbound or in combat."""
    sensed_class: str | None
    """Its true class if it is identified, or else its size class."""
    sensed_tons: int | None
    confidence_percent: int
    assessment: str
    outlook_percent: int | None

    @property
    def sensed(self) -> str:
        about = "about " * (self.confidence_percent < 80)
        return (
            f"{self.sensed_class}, {about}{self.sensed_tons:,} t"
            if self.sensed_tons
            else "transponder only"
        )

    @property
    def odds(self) -> str:
        return self.assessment + f" ({self.outlook_percent}%)" * (self.outlook_percent is not None)


def row_for(bridge: Bridge, contact: Contact, near: bool) -> ContactRow:
    build = scan.build_of(contact)
    total = scan.sensed_by(bridge.universe, bridge.ship, contact) if near else 0
    apparent, outlook = (
        beliefs.apparent(build, total),
        sensors.outlook(scan.own_build(bridge.ship), build, total),
    )
    kind = beliefs.SIZE_CLASSES[beliefs.size_class(build.tons)] if apparent else None
    if total >= IDENTIFIED:
        kind = catalogue_ship(contact.class_id).name if contact.class_id else contact.declared
    state = "berthed" if contact.berthed else "in combat" if fights.involving(contact) else None
    if contact.ship_id and scan.is_in_flight(Ship.get_by_id(contact.ship_id)):
        state = "inbound"
    flag = (
        contact.calling
        if contact.calling in _SELF_DECLARED
        else "hospital"
        if contact.hospital
        else None
    )
    return ContactRow(
        *(
            contact.code,
            contact.name,
            contact.declared or None,
            flag,
            station_text(contact.station),
            state,
        ),
        *(kind, apparent.tons if apparent else None, sensors.confidence(total)),
        *(outlook.assessment, outlook.outlook_percent),
    )


class Contacts(Result, frozen=True):
    rows_field = "contacts"
    contacts: list[ContactRow]
    more: bool

    def show(self, page: Page) -> None:
        if not self.contacts:
            return page.say("No other vessel is about.")
        columns = (
            *(Column("#", right=True), Column("Vessel", wraps=True), Column("Claims", folds=True)),
            *(
                Column("At", folds=True),
                Column("Sensed", folds=True),
                Column("Outlook", optional=True),
            ),
        )
        rows = (
            (
                *(
                    str(number),
                    row.name,
                    " ".join(
                        filter(
                            None, (row.declared_class or "nothing", row.flag and f"({row.flag})")
                        )
                    ),
                ),
                row.state
                if row.state == "berthed"
                else ", ".join(filter(None, (row.place.removeprefix("the "), row.state))),
                *(row.sensed_class or "", row.assessment * (row.outlook_percent is not None)),
            )
            for number, row in enumerate(self.contacts, 1)
        )
        page.table(columns, rows)
        page.say(
            "Sensors reach only the vessels where you are." + " See all with --all." * self.more
        )
        return page.next("intercept ROW")


@command("contacts", topic="Combat", example="contacts")
def list_contacts(
    bridge: Bridge, *, all_: Annotated[bool, Unpaged(f"up to {MOST_LISTED}")] = False
) -> Contacts:
    """List the vessels in this system.

    What each claims to be is its own word, and a pirate lies. What is sensed is your own
    sensors' work, and is rolled once a game day for each vessel where you are.
    """
    most = MOST_LISTED if all_ else PAGE
    found = list(islice(scan.contacts(bridge.universe, bridge.ship), MOST_LISTED + 1))
    shown = sorted(found, key=lambda each: (each.berthed, bool(each.station.body)))[:most]
    remember_rows(bridge, "contacts", (each.code for each in shown))
    rows = [
        row_for(bridge, each, scan.is_alongside(bridge.ship, each, bridge.now)) for each in shown
    ]
    return Contacts(rows, len(found) > most)


def _suggest(bridge: Bridge) -> Iterator[Suggestion]:
    for contact in islice(scan.contacts(bridge.universe, bridge.ship), MOST_LISTED):
        yield contact.name, f"{contact.code}, {station_text(contact.station)}"


def _find(bridge: Bridge, typed: str) -> Contact:
    by_code = {each.code: each for each in scan.contacts(bridge.universe, bridge.ship)}
    if typed.upper() in by_code:
        return by_code[typed.upper()]
    if typed.isascii() and typed.isdecimal():
        (code,) = listings.row(bridge.player.id, "contacts", int(typed))
        if code not in by_code:
            raise listings.Stale("contacts")
        return by_code[code]
    # Two vessels may share a name, and then only the transponder tells them apart.
    names = [each.name.casefold() for each in by_code.values()]
    shared = (
        {name for name in names if names.count(name) > 1} if len(set(names)) < len(names) else set()
    )
    named = {
        f"{c.name} {c.code}" if c.name.casefold() in shared else c.name: c for c in by_code.values()
    }
    return choose("vessel", typed, named)


def _returns(then: str | None) -> bool | None:
    return None if then is None else then == "dock"


@command("intercept", topic="Combat", when=ACTIVE, asks=True, example="intercept 1 --to hail")
def intercept(
    bridge: Bridge,
    vessel: Annotated[
        str | None, Text("a row of contacts, a name or a transponder", suggest=_suggest)
    ] = None,
    *,
    to: Annotated[
        Purpose | None, Choice("by default, as ordered or to hail it", _PURPOSES, label="WHAT")
    ] = None,
    watch: Annotated[
        Seconds | None, Span("how long to wait if it is not there", label="TIME")
    ] = None,
    then: Annotated[str | None, _THEN] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[Voyage]:
    """Fly to another vessel, in place of your flight plan.

    With no vessel, it is the one that your order or commission names. A player's ship in flight
    is caught on its way if your thrust allows, and one at a berth is watched for as it leaves.

    Force is lawful only under a warrant, an order or a commission that names the vessel, a combat
    bounty, or to defend a ship under attack. Any other is piracy. See: help law
    """
    universe, held = bridge.universe, commissions.in_hand(bridge.captain.id)
    if vessel is not None:
        contact = _find(bridge, vessel)
    elif held is None:
        raise MissingArgument("VESSEL", command.commands["intercept"].usage)
    elif (contact := held.target) not in scan.background(universe, bridge.ship):
        raise TargetGone(contact.name)
    ordered = commissions.naming(bridge.captain.id, contact)
    usual = (
        openings.PURPOSES[ordered.mission]
        if ordered
        else Purpose.ATTACK
        if contact.task_id
        else Purpose.HAIL
    )
    planner = Planner(bridge.ship, bridge.now)
    return propose_voyage(
        bridge,
        duties.quote_intercept(universe, planner, contact, to or usual, watch, _returns(then)),
        ack,
    )


_WATCHING = {
    each: _PURPOSES[each] for each in Purpose if each not in (Purpose.ESCORT, Purpose.PATROL)
}


@command("watch", topic="Combat", when=ACTIVE, asks=True, example="watch arrival --for 6h")
def watch_for(
    bridge: Bridge,
    place: Annotated[
        str | None, Text("port, arrival, departure or a body; by default, here")
    ] = None,
    *,
    for_: Annotated[Seconds, Span("up to 7d; by default 1d", label="TIME")] = duties.USUAL_WATCH,
    to: Annotated[Purpose, Choice("by default, hail it", _WATCHING, label="WHAT")] = Purpose.HAIL,
    then: Annotated[str | None, _THEN] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[Voyage]:
    """Lie in wait at a locus or a body, for the first civilian vessel there.

    With --to arrest, it lets pass every vessel that has no warrant against it.
    """
    planner = Planner(bridge.ship, bridge.now)
    station: Station = find_station(planner.outset.here, place) if place else planner.outset.station
    return propose_voyage(
        bridge, duties.quote_watch(planner, station, to, for_, _returns(then)), ack
    )
