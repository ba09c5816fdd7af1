"""Rulebook: Jump range and fuel. Orbits are checked against Newton and Kepler."""

import math
import random

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from sim.core.units import DAY
from sim.worlds.atlas import SOL
from sim.worlds.ephemeris import ephemeris, orbital_motion
from sim.worlds.planets import Orbiting
from tests.sim.worlds.test_planets import CATALOGUED, DIM, FRONTIER, KM_PER_AU, SUN_KM, star_system

SYSTEMS = [star_system(SOL), *CATALOGUED[::3], *DIM[:16], *FRONTIER[:50]]


def masses(sky, second):
    """The centre of every star and body, and its 100 diameters."""
    everything = sky.contents.stars + sky.contents.bodies
    centres = np.array([sky.motion(each.name, second).position for each in everything])
    return centres, np.array([100 * each.diameter_km for each in everything])


def margin_km(point, centres, radii):
    return (np.linalg.norm(centres - point, axis=1) - radii).min()


@pytest.mark.parametrize("eccentricity", [0, 0.1, 0.25])
def test_an_orbit_is_what_gravity_would_make_it(eccentricity):
    shape = {"eccentricity": eccentricity, "inclination": 17, "phase": 200}
    orbit = Orbiting(name="", diameter_km=1, orbit_km=10**8, period_days=200, **shape)
    mu = (math.tau / (200 * DAY)) ** 2 * 1e24

    def fall(_, state):
        return [*state[3:], *(-mu * state[:3] / np.linalg.norm(state[:3]) ** 3)]

    days = np.arange(0, 300, 37) * DAY
    start = np.ravel(orbital_motion(orbit, 0))
    path = solve_ivp(fall, (0, days[-1]), start, "DOP853", days, rtol=1e-12)
    for second, state in zip(days, path.y.T, strict=True):
        position, velocity = orbital_motion(orbit, second)
        assert position == pytest.approx(state[:3], abs=10)
        assert velocity == pytest.approx(state[3:], abs=1e-5)


def test_earth_and_the_moon_move_at_their_real_speeds():
    sky = ephemeris(star_system(SOL))
    earth, moon = sky.motion("", 0), sky.motion("Moon", 0)
    assert earth == sky.motion("Earth", 0)
    assert math.hypot(*earth.velocity) == pytest.approx(29.8, rel=0.02)
    assert math.dist(earth.position, moon.position) == pytest.approx(384_400, rel=0.06)
    assert math.dist(earth.velocity, moon.velocity) == pytest.approx(1.02, rel=0.08)


def test_earths_locus_is_set_by_earth():
    assert ephemeris(star_system(SOL)).clearance_km("") == 100 * 12_742


def test_a_red_dwarfs_locus_is_set_by_the_star_at_the_worlds_nearest():
    sky = ephemeris(star_system(10))
    world, zone_km = sky.body(""), 100 * 0.393 * SUN_KM
    assert world.orbit_km == pytest.approx(1.125 * math.sqrt(0.0195) * KM_PER_AU, abs=1)
    needed = []
    for day in np.linspace(0, world.period_days, 200):
        x, y, z = sky.motion("", day * DAY).position
        needed.append(math.sqrt(zone_km**2 - x * x - y * y) + abs(z))
    assert max(needed) <= sky.clearance_km("") <= 1.02 * max(needed)


def test_every_bodys_loci_are_outside_every_zone_on_any_day():
    chance = random.Random(1)
    for sky in map(ephemeris, SYSTEMS):
        for second in (chance.randrange(10**9) for _ in range(3)):
            zones = masses(sky, second)
            for body in sky.contents.bodies:
                centre = np.array(sky.motion(body.name, second).position)
                for way in (1, -1):
                    locus = np.add(centre, (0, 0, way * sky.clearance_km(body.name)))
                    assert margin_km(locus, *zones) > -0.01, body.name


def test_a_standard_emergence_is_clear_and_no_clear_point_is_nearer():
    chance = np.random.default_rng(1)
    ways = chance.normal(size=(300, 1, 3))
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    for sky in map(ephemeris, SYSTEMS):
        second, bodies = int(chance.integers(10**9)), sky.contents.bodies
        centres, radii = masses(sky, second)
        for name in ("", *(bodies[n].name for n in chance.integers(len(bodies), size=3))):
            centre = np.array(sky.motion(name, second).position)
            offset = sky.nearest_clear(name, second)
            assert 0 <= margin_km(centre + offset, centres, radii) < 2
            nearer = centre + ways * 0.999 * math.hypot(*offset)
            assert (np.linalg.norm(nearer - centres, axis=2) < radii).any(axis=1).all(), name
