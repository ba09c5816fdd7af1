"""House rule: a rescue moves the captain, and the ship's records follow by mail.

Help takes the same time from any distance, so anything that came with the captain could
outrun every carrier. The records are what they had from the beacons, their surveys, and the
letters that waited aboard.
"""

from msgspec.structs import replace

from models.mail import Mailbox, Parting
from sim.core.units import Seconds, ceil_div, jump_number
from sim.traffic import carriage
from sim.traffic.carriage import Timetable
from sim.traffic.lanes import LANE_PARSECS
from sim.traffic.network import LEG
from sim.traffic.services import LONGEST_WAIT
from sim.worlds import atlas


def leave_behind(mailbox: Mailbox, parting: Parting, now: Seconds) -> None:
    """Put a rescued captain's records in the mail from where they last set out."""
    following = replace(parting, beacons=mailbox.beacons, set_down=now)
    mailbox.beacons, mailbox.following = (), (*mailbox.following, following)


def due(parting: Parting, system_id: int, known: Timetable | None = None) -> Seconds:
    """Return when records that were left behind reach a system.

    Where no carrier runs, they travel at the pace of the slowest scheduled service.
    """
    if parting.system_id is not None:
        carried = carriage.arrival(parting.system_id, system_id, parting.time, known)
        if carried is not None:
            return carried
    parsecs = atlas.distance_pc(parting.position, atlas.system(system_id).position_pc)
    return parting.time + ceil_div(jump_number(parsecs), LANE_PARSECS) * (LEG + LONGEST_WAIT)


def catch_up(mailbox: Mailbox, system_id: int, now: Seconds) -> Seconds | None:
    """Restore the records that have reached this system, and return when the next are due."""
    dues = {parting: due(parting, system_id) for parting in mailbox.following}
    for parting, time in dues.items():
        if time <= now:
            mailbox.beacons = (*parting.beacons, *mailbox.beacons)
            mailbox.following = tuple(each for each in mailbox.following if each != parting)
    return min((time for time in dues.values() if time > now), default=None)


def holding(captain_id: int, made: Seconds) -> list[Parting]:
    """Return the records still in the mail that a survey or letter of this date must wait for."""
    return [each for each in Mailbox.get_by_id(captain_id).following if made <= each.set_down]
