import math

import numpy as np
from msgspec.structs import replace

from sim.worlds.atlas import SOL, StarSystem
from sim.worlds.catalogue import CATALOGUE, EARTH
from sim.worlds.ephemeris import ephemeris
from sim.worlds.planets import BodyKind, planetary_system
from sim.worlds.profiles import roll_profiles

KM_PER_AU = 149_597_871
SUN_KM = 1_392_700
DWARFS = (6, 7, 8, 12, 26, 33, 34, 41)


def star_system(system_id, seed=1, profile=EARTH):
    return StarSystem(system_id, "Test", (0.0, 0.0, 0.0), seed, profile)


def systems(ids):
    profiles = roll_profiles(np.arange(len(ids)))
    return list(map(star_system, ids, range(len(ids)), profiles, strict=True))


CATALOGUED = systems(range(2, 44))
DIM = systems(DWARFS * 15)
FRONTIER = systems(range(44, 244))


def test_sol():
    contents = planetary_system(star_system(SOL))
    (sun,), earth = contents.stars, contents.primary_world
    kinds = [body.kind for body in contents.bodies]
    assert (sun.name, sun.spectral_type, sun.diameter_km) == ("Sun", "G2V", SUN_KM)
    assert (earth.name, earth.orbit_km, earth.phase) == ("Earth", KM_PER_AU, 74)
    assert (earth.size, earth.hydrographics, earth.population) == (8, 7, 9)
    assert (len(kinds), kinds.count(BodyKind.BELT), kinds.count(BodyKind.GAS_GIANT)) == (23, 1, 4)
    assert {body.inclination for body in contents.bodies} == {0}
    fuel = {body.name for body in contents.bodies if body.wilderness_fuel}
    assert fuel == {"Europa", "Ganymede", "Callisto", "Enceladus"}


def test_catalogue_stars_are_as_listed_and_alone():
    for system in CATALOGUED:
        (star,), listed = planetary_system(system).stars, CATALOGUE[system.id - 1]
        assert (star.spectral_type, star.mass_solar) == (listed.spectral_type, listed.mass_solar)


def test_bodies_are_named_once_and_listed_outward_after_their_parents():
    for system in [star_system(SOL), *CATALOGUED, *DIM, *FRONTIER]:
        contents = planetary_system(system)
        farthest_km = {contents.stars[0].name: 0}
        for body in contents.bodies:
            assert body.orbit_km >= farthest_km[body.parent]
            assert (body.kind is BodyKind.MOON) == (body.parent != contents.stars[0].name)
            farthest_km[body.parent], farthest_km[body.name] = body.orbit_km, 0
        names = [each.name for each in contents.stars + contents.bodies]
        assert len(set(names)) == len(names)
        assert sum(body.is_primary for body in contents.bodies) == 1


def test_frontier_systems_have_up_to_two_companions():
    names = {tuple(star.name for star in planetary_system(each).stars) for each in FRONTIER}
    assert {("Test",), ("Test", "Test B")} <= names
    assert names <= {("Test",), ("Test", "Test B"), ("Test", "Test B", "Test C")}


def test_wilderness_fuel_needs_an_icy_belt_or_uninhabited_water():
    earth = planetary_system(star_system(SOL)).primary_world
    belt = replace(earth, kind=BodyKind.BELT, hydrographics=0)
    assert not earth.wilderness_fuel
    assert replace(earth, population=0, hydrographics=1).wilderness_fuel
    assert not replace(earth, population=0, hydrographics=0).wilderness_fuel
    assert replace(belt, icy=True).wilderness_fuel
    assert not belt.wilderness_fuel


def test_brown_and_white_dwarfs_are_playable():
    for system in DIM:
        contents = planetary_system(system)
        orbits_km = {body.name: body.orbit_km for body in contents.bodies}
        for body in contents.bodies:
            if body.kind is BodyKind.MOON:
                assert body.orbit_km < orbits_km[body.parent] / 3
            else:
                assert body.orbit_km * (1 - body.eccentricity) > contents.stars[0].diameter_km
        seconds_at_1_g = 2 * math.sqrt(1000 * ephemeris(system).clearance_km("") / 9.81)
        assert seconds_at_1_g < 1.5 * 86_400
