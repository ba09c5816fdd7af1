"""The shortest two-burn flight to something that moves. Rulebook: Flight plans.

Gravity is left out, and a velocity that the whole system shares cancels.
"""

import math
from collections.abc import Callable

from models.flight import Trajectory, Vector
from sim.core.units import Seconds
from sim.worlds.ephemeris import ORIGIN, Motion, along

STANDARD_GRAVITY = 9.80665e-3
"""In kilometres a second, each second."""


def travel_seconds(km: float, thrust: float) -> Seconds:
    """Between stationary points, accelerating to the midpoint and braking after it."""
    return math.ceil(2 * math.sqrt(km / (thrust * STANDARD_GRAVITY)))


def travel_km(seconds: float, thrust: float) -> float:
    return thrust * STANDARD_GRAVITY * (seconds / 2) ** 2


def gentlest_burns(start: Motion, end: Motion, seconds: Seconds) -> tuple[float, Vector, Vector]:
    """The turnover and the two accelerations that need least thrust, in exactly this time.

    With the turnover at a share f of the time, the burns are (lag/f + gain) / seconds and
    (gain - lag/(1 - f)) / seconds. The larger is least where they are equal, which is a
    quadratic in f.
    """
    gain = along(end.velocity, start.velocity, -1)
    drift = along(along(end.position, start.position, -1), start.velocity, -seconds)
    lag = along(along(ORIGIN, drift, 2 / seconds), gain, -1)
    size = lag[0] ** 2 + lag[1] ** 2 + lag[2] ** 2
    lean = lag[0] * gain[0] + lag[1] * gain[1] + lag[2] * gain[2]
    tilt = lean / (size + math.hypot(size, lean)) if size else 0
    share = min(max((1 + tilt) / 2, 1e-12), 1 - 1e-12)
    first, second = along(gain, lag, 1 / share), along(gain, lag, -1 / (1 - share))
    return share * seconds, along(ORIGIN, first, 1 / seconds), along(ORIGIN, second, 1 / seconds)


def intercept(
    start: Motion, target: Callable[[Seconds], Motion], swerve: float, thrust: float, now: Seconds
) -> Trajectory:
    """The fewest whole seconds in which to reach the target, at the target's velocity.

    A fast moon can be in reach and then out of it again, so bisection could miss the first
    chance. The search skips only the seconds that cannot be enough, given `swerve`, the most
    that the target accelerates.
    """
    limit, there = thrust * STANDARD_GRAVITY, target(now)
    km, speed = math.dist(start.position, there.position), math.dist(start.velocity, there.velocity)
    # No sooner could the two so much as collide.
    closing = limit + swerve
    seconds = max(1, int((math.sqrt(speed**2 + 2 * closing * km) - speed) / closing))
    while True:
        turnover, first, second = gentlest_burns(start, target(now + seconds), seconds)
        needed = max(math.hypot(*first), math.hypot(*second))
        if needed <= limit:
            return Trajectory(now, seconds, turnover, *start, first, second)
        # The speed that the burns must add falls by under 3 x (needed + swerve) each second.
        seconds += max(1, int(seconds * (needed - limit) / (3 * (needed + swerve) + limit)))


def motion_on(path: Trajectory, second: Seconds) -> Motion:
    flown = min(second - path.began, path.seconds)
    position, velocity = path.position, path.velocity
    first = min(flown, path.turnover)
    for burn, time in ((path.first_burn, first), (path.second_burn, flown - first)):
        position = along(along(position, velocity, time), burn, time**2 / 2)
        velocity = along(velocity, burn, time)
    return Motion(position, velocity)
