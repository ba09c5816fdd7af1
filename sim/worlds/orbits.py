"""Rolling the shape of orbits, for companion stars, planets and moons alike."""

import numpy as np
from msgspec import Struct

from sim.worlds.seeds import Floats, SeededDice

KM_PER_AU = 149_597_871
_DAYS_PER_YEAR = 365.25

STABLE_SHARE_OF_PERIAPSIS = 0.3
"""The widest stable orbit, as a share of the closest approach of the body that disturbs it."""

# Half of orbits are circular. The rest run from 0.002 to 0.25, with a median of 0.02.
_ECCENTRIC_QUANTILES = (0.5, 0.75, 1.0)
_LOG_ECCENTRICITIES = np.log([0.002, 0.02, 0.25])


class Orbits(Struct, frozen=True, eq=False):
    radius_au: Floats
    period_days: Floats
    eccentricity: Floats
    inclination: Floats
    phase: Floats

    def periapsis_au(self) -> Floats:
        return self.radius_au * (1 - self.eccentricity)


def roll_orbits(dice: SeededDice, radius_au: Floats, central_mass_solar: Floats) -> Orbits:
    quantile = dice.uniform("eccentricity")
    eccentricity = np.exp(np.interp(quantile, _ECCENTRIC_QUANTILES, _LOG_ECCENTRICITIES))
    return Orbits(
        radius_au=radius_au,
        period_days=_DAYS_PER_YEAR * radius_au * np.sqrt(radius_au / central_mass_solar),
        eccentricity=eccentricity * (quantile >= _ECCENTRIC_QUANTILES[0]),
        inclination=dice.between("inclination", 0, 8),
        phase=dice.between("phase", 0, 360),
    )
