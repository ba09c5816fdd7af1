"""The shortest two-burn flight to a moving target. Rulebook: Flight plans.

Gravity is ignored, and a velocity that the whole system shares cancels out.
"""

import math
from collections.abc import Callable

from models.flight import Trajectory, Vector
from sim.core.units import Seconds
from sim.worlds.ephemeris import ORIGIN, Motion, along

STANDARD_GRAVITY = 9.80665e-3
"""The acceleration of 1 G, in kilometres per second squared."""


def travel_seconds(km: float, thrust: float) -> Seconds:
    """Return the flight time between stationary points, accelerating halfway and then braking."""
    return math.ceil(2 * math.sqrt(km / (thrust * STANDARD_GRAVITY)))


def travel_km(seconds: float, thrust: float) -> float:
    """Return the distance flown in this time, starting and ending at rest."""
    return thrust * STANDARD_GRAVITY * (seconds / 2) ** 2


def least_thrust_burns(
    start: Motion, end: Motion, seconds: Seconds
) -> tuple[float, Vector, Vector]:
    """Return the turnover time and the two burns that make this flight with the least thrust.

    The flight takes exactly `seconds`. With the turnover at a share f of that time, the burns are
    the accelerations (lag/f + gain) / seconds and (gain - lag/(1 - f)) / seconds. The larger is
    least where their sizes are equal, which is a quadratic in f.
    """
    gain = along(end.velocity, start.velocity, -1)
    drift = along(along(end.position, start.position, -1), start.velocity, -seconds)
    lag = along(along(ORIGIN, drift, 2 / seconds), gain, -1)
    lag_squared = lag[0] ** 2 + lag[1] ** 2 + lag[2] ** 2
    lag_dot_gain = lag[0] * gain[0] + lag[1] * gain[1] + lag[2] * gain[2]
    skew = (
        lag_dot_gain / (lag_squared + math.hypot(lag_squared, lag_dot_gain)) if lag_squared else 0
    )
    share = min(max((1 + skew) / 2, 1e-12), 1 - 1e-12)
    first, second = along(gain, lag, 1 / share), along(gain, lag, -1 / (1 - share))
    return share * seconds, along(ORIGIN, first, 1 / seconds), along(ORIGIN, second, 1 / seconds)


def intercept(
    start: Motion,
    target: Callable[[Seconds], Motion],
    target_acceleration: float,
    thrust: float,
    now: Seconds,
) -> Trajectory:
    """Return the flight that matches the target's position and velocity in fewest whole seconds.

    A fast moon can be in reach and then out of it again, so bisection could miss the first
    chance. The search skips only the seconds that cannot be enough, given that the target never
    accelerates by more than `target_acceleration`.
    """
    limit, there = thrust * STANDARD_GRAVITY, target(now)
    km, speed = math.dist(start.position, there.position), math.dist(start.velocity, there.velocity)
    # Start from a lower bound: the time to meet head on, without matching velocity.
    closing = limit + target_acceleration
    seconds = max(1, int((math.sqrt(speed**2 + 2 * closing * km) - speed) / closing))
    while True:
        turnover, first, second = least_thrust_burns(start, target(now + seconds), seconds)
        needed = max(math.hypot(*first), math.hypot(*second))
        if needed <= limit:
            return Trajectory(
                began=now,
                seconds=seconds,
                turnover=turnover,
                position=start.position,
                velocity=start.velocity,
                first_burn=first,
                second_burn=second,
            )
        # The speed that the burns must add falls by less than 3 x (needed + target_acceleration)
        # each second, so this step cannot pass a solution.
        seconds += max(
            1, int(seconds * (needed - limit) / (3 * (needed + target_acceleration) + limit))
        )


def motion_on(path: Trajectory, second: Seconds) -> Motion:
    """Return the position and velocity on a trajectory at a game second, or at its end if later."""
    flown = min(second - path.began, path.seconds)
    position, velocity = path.position, path.velocity
    first = min(flown, path.turnover)
    for burn, time in ((path.first_burn, first), (path.second_burn, flown - first)):
        position = along(along(position, velocity, time), burn, time**2 / 2)
        velocity = along(velocity, burn, time)
    return Motion(position, velocity)
