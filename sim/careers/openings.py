"""The career jobs on offer at a port. Rulebook: Orders, commissions, and evidence.

Each job names a vessel that is already in the system, so accepting one creates no vessel.
"""

from msgspec import Struct

from models.careers import CommissionKind, Mission
from models.core import TakenOffer
from models.encounters import Contact, Purpose, VesselRole
from models.people import Captain, Career
from models.ships import Ship, Title
from sim.contacts import background
from sim.core.dice import Dice
from sim.core.units import DAY, HOUR, Credits, Seconds
from sim.core.universe import Universe
from sim.law import enforcement, warrants
from sim.ships import berth
from sim.ships.catalogue import catalogue_ship
from sim.worlds.polities import polity_of

CODE_LENGTH = 7
OPEN_AFTER_LEAVING: Seconds = 2 * DAY
"""How long a job stays open after its target leaves."""
CREDITS_PER_TON: Credits = 50
BASE_PAY = {
    CommissionKind.PRIVATEER_COMMISSION: 10_000,
    CommissionKind.PIRATE_COMMISSION: 25_000,
    CommissionKind.PIRATE_LEAD: 0,
}
ONE_COMMISSION_IN = 3
ONE_ESCORT_IN = 3
LEAST_STAY: Seconds = HOUR
PURPOSES = {
    Mission.PATROL: Purpose.PATROL,
    Mission.INSPECT: Purpose.INSPECT,
    Mission.ESCORT: Purpose.ESCORT,
    Mission.INTERCEPT: Purpose.ATTACK,
    Mission.CAPTURE: Purpose.CAPTURE,
    Mission.SEIZE_CARGO: Purpose.CAPTURE,
}
DIFFICULTIES = {
    Mission.ESCORT: (0, 2),
    Mission.PATROL: (0, 4),
    Mission.INSPECT: (1, 5),
    Mission.INTERCEPT: (4, 8),
    Mission.CAPTURE: (6, 9),
    Mission.SEIZE_CARGO: (6, 9),
}
TAKING = Mission.CAPTURE, Mission.SEIZE_CARGO
FORCEFUL = Mission.INTERCEPT, *TAKING
LICENSED = CommissionKind.NAVAL_ORDER, CommissionKind.PRIVATEER_COMMISSION


class Opening(Struct, frozen=True):
    code: str
    paper: CommissionKind
    mission: Mission
    target: Contact
    difficulty: int

    @property
    def expires(self) -> Seconds:
        return self.target.leaves + OPEN_AFTER_LEAVING

    @property
    def reward(self) -> Credits:
        if self.paper is CommissionKind.NAVAL_ORDER:
            return 0
        tons = catalogue_ship(self.target.class_id).spec.hull_tons
        return BASE_PAY[self.paper] + CREDITS_PER_TON * tons

    @property
    def points(self) -> int:
        return points_for(self.difficulty) if self.paper is CommissionKind.NAVAL_ORDER else 0


def points_for(difficulty: int) -> int:
    return (1, 3, 6, 10)[min(3, difficulty // 3)]


def _lawful_mission(dice: Dice, vessel: Contact, career: Career) -> Mission | None:
    """Pick a naval or privateering mission for a vessel, or return None if it gives none."""
    if vessel.berthed:
        wants = vessel.calling is VesselRole.MERCHANT and not dice.below(ONE_ESCORT_IN)
        return Mission.ESCORT if wants else None
    if vessel.runner or vessel.calling is VesselRole.PIRATE:
        return dice.pick(FORCEFUL if career is Career.NAVY else TAKING)
    return (
        dice.pick((Mission.PATROL, Mission.INSPECT))
        if vessel.calling is VesselRole.MERCHANT
        else None
    )


def _would_be_arrested(vessel: Contact, system_id: int) -> bool:
    """Return whether this port would arrest a pirate who brought back the vessel's cargo."""
    value = catalogue_ship(vessel.class_id).spec.price_credits
    return enforcement.acts_on_own(warrants.interception(value), system_id)


def _opening(universe: Universe, vessel: Contact, career: Career, system_id: int) -> Opening | None:
    dice = universe.stream("opening", vessel.code, career)
    code = dice.code(CODE_LENGTH)
    if career is Career.PIRATE:
        paper = (
            CommissionKind.PIRATE_LEAD
            if dice.below(ONE_COMMISSION_IN)
            else CommissionKind.PIRATE_COMMISSION
        )
        # A fugitive's warrant would make the attack lawful, and the prize the court's.
        spared = vessel.berthed or vessel.hospital or vessel.fugitive
        prey = vessel.calling is VesselRole.MERCHANT and not spared
        mission = dice.pick(TAKING) if prey else None
        if mission is Mission.SEIZE_CARGO and _would_be_arrested(vessel, system_id):
            mission = Mission.CAPTURE
    else:
        paper = (
            CommissionKind.NAVAL_ORDER
            if career is Career.NAVY
            else CommissionKind.PRIVATEER_COMMISSION
        )
        mission = _lawful_mission(dice, vessel, career)
    if mission is None:
        return None
    if mission is Mission.SEIZE_CARGO and not background.manifest(universe, vessel):
        mission = Mission.CAPTURE
    return Opening(code, paper, mission, vessel, dice.between(*DIFFICULTIES[mission]))


def has_office(ship: Ship) -> bool:
    return berth.port_of(ship).authority and polity_of(berth.docked_at(ship).id) is not None


def at_berth(universe: Universe, ship: Ship) -> list[Opening]:
    """Return the jobs that are open to the captain at this port.

    Lawful work needs a polity's office, but a pirate hears of prey at any port.
    """
    here, career = berth.docked_at(ship), Captain.get_by_id(ship.captain_id).career
    if career is Career.TRADER or not (career is Career.PIRATE or has_office(ship)):
        return []
    if career is Career.NAVY and ship.title is not Title.INSTITUTION_OWNED:
        return []
    staying = (
        v for v in background.local(universe, here.id) if v.leaves > universe.now + LEAST_STAY
    )
    found = (_opening(universe, v, career, here.id) for v in staying if not background.has_gone(v))
    return [each for each in found if each and not TakenOffer.find(each.code)]
