"""The warrants for fugitives aboard background vessels. Rulebook: Interception and response.

Like the vessels, they are derived and never stored. The local office has signed each one by the
time that its vessel arrives.
"""

from models.encounters import Contact
from models.mail import Letter
from sim.contacts import background
from sim.core.cache import derived
from sim.core.units import DAY
from sim.core.universe import Universe
from sim.law import hunting
from sim.legal_orders.messages import Warrant
from sim.mail import envelopes, verification
from sim.mail.envelopes import PUBLIC, Party, Role

CAUSE = "flight from justice"


@derived(256)
def _letter(universe: Universe, system_id: int, vessel: Contact) -> Letter:
    serial = universe.stream("fugitive warrant", vessel.code).code(envelopes.SERIAL_LENGTH)
    notice = Warrant(
        code=serial[: envelopes.CODE_LENGTH],
        cause=CAUSE,
        bounty_credits=hunting.bounty_on(universe, vessel),
        severity=1,
        person=vessel.fugitive,
        vessel=vessel.name,
    )
    issued = max(0, vessel.leaves - background.STAY_DAYS[1] * DAY)
    office = Party(Role.OFFICE, system_id)
    return envelopes.derived_letter(
        universe, serial, sender=office, message=notice, event_at=issued, dispatched=issued
    )


def warrant_for(universe: Universe, system_id: int, vessel: Contact) -> Warrant | None:
    """Return the verified warrant that an office holds for someone aboard a vessel, or None."""
    if not vessel.fugitive:
        return None
    signed = verification.opened(_letter(universe, system_id, vessel), Warrant, PUBLIC)
    return signed.message if signed else None


def letter_coded(universe: Universe, system_id: int, code: str) -> Letter | None:
    """Return the letter of the warrant with this code, if its vessel is now in the system."""
    wanted = (each for each in background.local(universe, system_id) if each.fugitive)
    letters = (_letter(universe, system_id, vessel) for vessel in wanted)
    return next((letter for letter in letters if letter.code == code), None)
