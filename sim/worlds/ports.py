"""The facilities that a starport's class provides.

Rulebook: Starport class and baseline services.
"""

from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from sim.core.tables import read_table
from sim.worlds.profiles import Profile


class Port(Struct, frozen=True):
    starport: str
    quality: str
    has_berth: bool
    refined_fuel: bool
    unrefined_fuel: bool
    repair_shop: bool
    yard_max_tons: int
    """The yard's capacity in hull tons, or 0 if there is no yard."""
    medical: int
    """The facility's Medical rating, or 0 if there is no facility."""
    chandlery: bool
    ordnance: bool
    personnel: bool
    banking: bool
    authority: bool
    sells_tapes: bool
    common_lots_dice: int
    common_lot_size_dice: int
    common_lot_tons_multiplier: int
    trade_lots_dice: int

    @property
    def sells_fuel(self) -> bool:
        return self.refined_fuel or self.unrefined_fuel


_PORTS = {port.starport: port for port in read_table(__file__, "starports", Port)}


@cache
def port_of_class(starport: str, inhabited: bool) -> Port:
    """Return the port of a starport class. An uninhabited world's has no authority office."""
    return _PORTS[starport] if inhabited else replace(_PORTS[starport], authority=False)


def baseline_port(profile: Profile) -> Port:
    """Return the facilities that a world's profile gives it, ignoring local events."""
    return port_of_class(profile.starport, profile.population > 0)
