"""The 43 real stars that every universe begins with.

Positions are from the Fifth Catalogue of Nearby Stars (Golovin et al. 2023), as converted
by Cepheus Trader. The stars' own figures are approximate.
"""

from msgspec import Struct

from sim.core.tables import read_table
from sim.core.units import Position
from sim.worlds.profiles import Profile

EARTH = Profile(
    starport="A",
    size=8,
    atmosphere=6,
    hydrographics=7,
    population=9,
    government=4,
    law=5,
    tech_level=13,
    population_multiplier=8,
)


class CatalogueStar(Struct, frozen=True):
    id: int
    name: str
    x_pc: float
    y_pc: float
    z_pc: float
    spectral_type: str
    mass_solar: float
    radius_solar: float | None = None
    luminosity_solar: float | None = None

    @property
    def position_pc(self) -> Position:
        return (self.x_pc, self.y_pc, self.z_pc)

    def radius(self) -> float:
        """Return the radius in solar radii, estimated from the mass if none is listed."""
        return self.radius_solar or 1.15 * self.mass_solar

    def luminosity(self) -> float:
        """Return the luminosity in solar units, estimated if none is listed."""
        if self.luminosity_solar:
            return self.luminosity_solar
        if self.spectral_type.startswith(("L", "T", "Y")):  # a brown dwarf
            return 0.00001
        if self.spectral_type.startswith("D"):  # a white dwarf
            return 0.0005
        return float(0.23 * self.mass_solar**2.3)


CATALOGUE = tuple(read_table(__file__, "catalogue", CatalogueStar))
"""The real stars in order of id. Sol is first, with id 1."""
