"""Where a hit lands, where a shot can be aimed, and what cover hides."""

from msgspec import Struct

from sim.core.tables import read_table

AREA_DM = -2
LOCATION_DM = -3


class Location(Struct, frozen=True):
    id: str
    lethal_on: int
    part: str = ""
    """The id without its side."""
    area: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        """Everything that a shot at it could be called, the most exact first."""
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
"""By the area die and the location die."""
LOCATIONS = {location.id: location for location in TABLE.values()}
AIMS = {
    name: dm
    for dm, place in ((LOCATION_DM, slice(2)), (AREA_DM, slice(2, 4)))
    for location in LOCATIONS.values()
    for name in location.names[place]
}
"""The DM for calling a shot at each. A name with no side means whichever side is hit."""

ZONES = (Location("extremity", 6),) * 4 + (Location("vitals", 4),) * 2
"""The quick variant's table, by its one die."""
ZONE_NAMED = {zone.id: zone for zone in ZONES}


class Cover(Struct, frozen=True):
    step: int
    cover: str
    attack_dm: int
    also_hides: tuple[str, ...] = ()
    """Beyond what the step below hides."""


COVERS = read_table(__file__, "cover", Cover)
TOTAL_COVER = COVERS[-1].step
"""Reached only by crouching in full cover."""
_HIDDEN_FROM = {part: cover.step for cover in COVERS for part in cover.also_hides}


def cover_step(name: str, crouching: bool = False) -> int:
    return next(cover.step for cover in COVERS if cover.cover == name) + crouching


def is_exposed(location: Location, step: int) -> bool:
    return step < _HIDDEN_FROM.get(location.part, TOTAL_COVER)
