"""Where a hit lands, where a shot can be aimed, and what cover hides."""

from msgspec import Struct

from sim.core.tables import read_table

AREA_DM = -2
LOCATION_DM = -3


class Location(Struct, frozen=True):
    id: str
    lethal_on: int
    """The lowest die that makes a wound here fatal."""
    part: str = ""
    """The id without "left" or "right"."""
    area: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        """Return each name by which a shot can be aimed here, the most exact first."""
        return self.id, self.part, self.area, self.area.rpartition("_")[2]


class _Row(Struct):
    area_roll_1d6: int
    area: str
    location_roll_min: int
    location_roll_max: int
    location: str
    lethal_on: int

    def located(self) -> Location:
        side = "".join(self.area.rpartition("_")[:2])
        return Location(side + self.location, self.lethal_on, self.location, self.area)


TABLE = {
    (row.area_roll_1d6, die): row.located()
    for row in read_table(__file__, "lethality", _Row)
    for die in range(row.location_roll_min, row.location_roll_max + 1)
}
"""The hit location for each pair of area die and location die."""
LOCATIONS = {location.id: location for location in TABLE.values()}
AIMS = {
    name: dm
    for dm, place in ((LOCATION_DM, slice(2)), (AREA_DM, slice(2, 4)))
    for location in LOCATIONS.values()
    for name in location.names[place]
}
"""The DM for a called shot at each name. A name with no side means whichever side is hit."""

ZONES = (Location("extremity", 6),) * 4 + (Location("vitals", 4),) * 2
"""The hit location for each face of the quick variant's one die."""
ZONE_NAMED = {zone.id: zone for zone in ZONES}


class Cover(Struct, frozen=True):
    step: int
    cover: str
    attack_dm: int
    also_hides: tuple[str, ...] = ()
    """The parts of the body that this step hides, besides those that lower steps hide."""


COVERS = read_table(__file__, "cover", Cover)
TOTAL_COVER = COVERS[-1].step
"""The step of cover that hides everything, which is reached by crouching in full cover."""
_HIDDEN_FROM = {part: cover.step for cover in COVERS for part in cover.also_hides}


def cover_step(name: str, crouching: bool = False) -> int:
    return next(cover.step for cover in COVERS if cover.cover == name) + crouching


def is_exposed(location: Location, step: int) -> bool:
    return step < _HIDDEN_FROM.get(location.part, TOTAL_COVER)
