"""The fittings that act in vessel combat, and their figures. Rulebook: Ship and weapon reference.

Reflec, stealth, the programs and the briefing room follow the Cepheus Engine. The rest are rulings.
"""

from collections import Counter

from msgspec import Struct

from sim.ships.construction.design import Design

LASERS = "beam_laser", "pulse_laser"
REFLEC_ARMOR = 3
STEALTH_DM = -4
"""The DM on any roll to sense or lock onto a hull with a stealth coating."""
DRONES_DM = 1
STATION_DM = -2
"""The DM of a gunner who fires a second mount from a fire control station."""
ARMORY_DM = BRIEFING_DM = 1
GRAPPLING_DM = -2
PULSE_TURNS = 2
"""The turns for which a radiation hit stops an unhardened computer, counting that of the hit."""


class Fittings(Struct, frozen=True, omit_defaults=True):
    """The number of each fitting that a design has, or for a program, its level."""

    reflec: int = 0
    self_sealing: int = 0
    radiation_shielding: int = 0
    stealth: int = 0
    fib: int = 0
    evade: int = 0
    fire_control: int = 0
    auto_repair: int = 0
    repair_drones: int = 0
    fire_control_station: int = 0
    armory: int = 0
    briefing_room: int = 0
    breaching_tube: int = 0
    grappling_arm: int = 0

    @property
    def has_programs(self) -> bool:
        return bool(self.evade or self.fire_control or self.auto_repair)

    @property
    def initiative_dm(self) -> int:
        return BRIEFING_DM if self.briefing_room else 0

    @property
    def sensing_dm(self) -> int:
        """Return the DM on an enemy's rolls to sense, lock onto or inspect the vessel."""
        return STEALTH_DM if self.stealth else 0

    def boarding_dms(self, *, attacking: bool) -> dict[str, int]:
        """Return the DMs in a boarding round, by name. Only the attacker has had time to plan."""
        return {
            "armory": ARMORY_DM if self.armory else 0,
            "briefing room": BRIEFING_DM if self.briefing_room and attacking else 0,
        }


def fittings_of(design: Design) -> Fittings:
    scaled = (each.id for each in design.scaled_components)
    fitted = Counter((*design.hull_options, *design.computer_options, *scaled))
    fitted.update(design.software | design.components)
    return Fittings(*(fitted[name] for name in Fittings.__struct_fields__))


def reflec_armor(weapon: str, reflec: int) -> int:
    """Return the armor that a hull's reflec adds against a weapon."""
    return REFLEC_ARMOR if reflec and weapon in LASERS else 0
