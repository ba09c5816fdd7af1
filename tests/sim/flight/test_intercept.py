"""Rulebook: Flight plans. Planned burns are flown by a numerical integrator."""

import math
import random

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from sim.flight import intercept
from sim.flight.stations import flight_to
from sim.worlds.atlas import SOL
from sim.worlds.ephemeris import ORIGIN, Motion, ephemeris
from tests.sim.worlds.test_planets import DIM, star_system

G = 9.80665e-3
SOLAR = star_system(SOL)


def flown(path, seconds):
    """Position and velocity after so long, from the burns alone."""
    state = np.array([*path.position, *path.velocity])
    first = min(seconds, path.turnover)
    for burn, time in (path.first_burn, first), (path.second_burn, seconds - first):
        if time > 0:
            ode = solve_ivp(lambda _, s, a=burn: [*s[3:], *a], (0, time), state, rtol=1e-12)
            state = ode.y[:, -1]
    return Motion(tuple(state[:3]), tuple(state[3:]))


def least_thrust(start, end, seconds):
    """In G, by trying turnovers: each leaves two linear equations for the two burns."""
    gain = np.subtract(end.velocity, start.velocity)
    shift = np.subtract(end.position, start.position) - np.multiply(start.velocity, seconds)
    low, high = 0, seconds
    for _ in range(5):
        first = np.linspace(low, high, 202)[1:-1]
        rest = seconds - first
        effects = np.array([[first, rest], [first**2 / 2 + first * rest, rest**2 / 2]])
        burns = np.linalg.inv(effects.transpose(2, 0, 1)) @ np.array([gain, shift])
        needed = np.linalg.norm(burns, axis=2).max(axis=1)
        best, step = first[needed.argmin()], first[1] - first[0]
        low, high = max(0, best - step), min(seconds, best + step)
    return needed.min() / G


def check(system, start, body, thrust, now, earlier=()):
    sky = ephemeris(system)
    path = flight_to(system, start, body, offset=ORIGIN, thrust=thrust, now=now)
    there, end = sky.motion(body, now + path.seconds), flown(path, path.seconds)
    assert math.dist(end.position, there.position) < 0.1
    assert math.dist(end.velocity, there.velocity) < 1e-6
    assert max(math.hypot(*path.first_burn), math.hypot(*path.second_burn)) <= thrust * G
    for seconds in path.seconds - 1, *(int(share * path.seconds) for share in earlier):
        assert least_thrust(start, sky.motion(body, now + seconds), seconds) > thrust
    return path


def test_between_stationary_points_it_is_the_rulebooks_estimate():
    for km, thrust in (9_806, 1), (1_274_200, 2), (600_000_000, 0.5):
        seconds = math.ceil(2 * math.sqrt(1000 * km / (thrust * 9.80665)))
        there = Motion((0, km, 0), ORIGIN)
        path = intercept.intercept(
            Motion(ORIGIN, ORIGIN),
            lambda _, m=there: m,
            target_acceleration=0,
            thrust=thrust,
            now=0,
        )
        assert intercept.travel_seconds(km, thrust) == path.seconds == seconds
        assert path.turnover == pytest.approx(seconds / 2)


def test_a_velocity_that_everything_shares_cancels():
    def seconds(vx):
        def target(second):
            return Motion((vx * second, 5e6, 0), (vx, 0, 0))

        return intercept.intercept(
            Motion(ORIGIN, (vx, 0, 0)), target, target_acceleration=0, thrust=1, now=0
        ).seconds

    assert seconds(0) == seconds(3000)


@pytest.mark.parametrize("body", ["Moon", "Mercury", "Phobos", "Io", "Enceladus", "Pluto"])
@pytest.mark.parametrize("thrust", [0.5, 6])
def test_from_port(body, thrust):
    check(SOLAR, ephemeris(SOLAR).motion("", 12_345_678), body, thrust, 12_345_678)


@pytest.mark.parametrize("share", [0.01, 0.3, 0.5, 0.8, 0.999])
@pytest.mark.parametrize("body", ["", "Mars", "Io"])
def test_redirected_in_mid_flight(share, body):
    path = check(SOLAR, ephemeris(SOLAR).motion("", 0), "Jupiter", thrust=2, now=0)
    now = int(share * path.seconds)
    start = intercept.motion_on(path, now)
    assert np.ravel(start) == pytest.approx(np.ravel(flown(path, now)), abs=0.01)
    check(SOLAR, start, body, 2, now)


def test_a_fast_body_is_met_at_the_first_chance():
    chance = random.Random(1)
    for system in DIM[:24]:
        sky, now = ephemeris(system), chance.randrange(10**8)
        body = max(sky.contents.bodies, key=lambda b: sky.most_acceleration(b.name)).name
        position, velocity = sky.motion(body, now)
        start = Motion(
            tuple(axis + chance.gauss(0, 100_000) for axis in position),
            tuple(axis + chance.gauss(0, 30) for axis in velocity),
        )
        check(system, start, body, 0.5, now, earlier=np.linspace(0.3, 0.99, 12))


def test_a_body_that_is_in_reach_only_briefly_is_not_missed():
    """It swings to and fro, and is slow enough to match only as it turns."""

    def target(second):
        angle = second / 1000
        return Motion((1e6 * math.cos(angle), 0, 0), (-1000 * math.sin(angle), 0, 0))

    start = Motion(ORIGIN, ORIGIN)
    path = intercept.intercept(start, target, target_acceleration=1, thrust=1, now=0)
    first = None
    for seconds in range(1, path.seconds + 1):
        burns = intercept.least_thrust_burns(start, target(seconds), seconds)[1:]
        if not first and max(math.hypot(*burn) for burn in burns) <= G:
            first = seconds
    assert path.seconds == first
    assert least_thrust(start, target(first + 500), first + 500) > 1
