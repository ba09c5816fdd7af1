"""The gap between the odds shown in a fight of several ships and what simulated fights give."""

import statistics

from tests.support import lineups

LINE_UPS, FIRST, FIGHTS = 24, 100, 1000
ALLOWED_GAP = 0.1


def main(
    count: str = str(LINE_UPS), first: str = str(FIRST), fights: str = str(FIGHTS), *how: str
) -> None:
    """Measure line-ups that the fit never draws. With `exact`, no projection is reused."""
    gaps = []
    for seed in range(int(first), int(first) + int(count)):
        line_up = lineups.drawn(seed)
        said = lineups.shown(line_up)
        came = lineups.success_rate(line_up, int(fights), reuse="exact" not in how)
        gaps.append(abs(said - came))
        print(f"{seed}: said {said:.0%}, came true {came:.1%}: {line_up}", flush=True)
    within = sum(gap <= ALLOWED_GAP for gap in gaps)
    print(
        f"{within} of {count} line-ups within {100 * ALLOWED_GAP:.0f} points of {fights} fights; "
        f"mean gap {100 * statistics.fmean(gaps):.1f}, worst {100 * max(gaps):.1f}"
    )
