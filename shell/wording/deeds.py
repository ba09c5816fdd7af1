"""The account of a fight, as one vessel saw it."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from shell.screen.figures import plural, words
from sim.combat.rules import Action, Reaction
from sim.combat.vessel import IDENTIFIED, Battle, Deed, Status

SHORT_NAMES = {
    "fire": Action.ATTACK,
    "close": Action.CLOSE_RANGE,
    "open": Action.OPEN_RANGE,
    "run": Action.BREAK_PURSUIT,
    "evade": Action.EVASIVE_MANEUVERS,
    "aim": Action.LINE_UP_SHOT,
    "lock": Action.SENSOR_TARGETING,
    "jam": Action.ELECTRONIC_WARFARE,
    "inspect": Action.INSPECT_CONTACT,
    "patch": Action.DAMAGE_CONTROL,
    "coordinate": Action.COORDINATE,
    "rally": Action.INCREASE_INITIATIVE,
    "jump": Action.PREPARE_JUMP,
    "board": Action.BOARD,
    "accept": Action.ACCEPT_SURRENDER,
    "surrender": Action.OFFER_SURRENDER,
    "abandon": Action.LAUNCH_ESCAPE_CRAFT,
}
SHORT = {action: name for name, action in SHORT_NAMES.items()}
_SEEN = {
    Action.CLOSE_RANGE: "closed",
    Action.OPEN_RANGE: "opened the range",
    Action.BREAK_PURSUIT: "broke pursuit",
    Action.EVASIVE_MANEUVERS: "evaded",
    Action.BOARD: "sent boarders to {target}",
    Action.OFFER_SURRENDER: "offered to surrender",
    Reaction.DODGE: "dodged {count}",
    Reaction.POINT_DEFENSE: "shot down {missiles}",
    Reaction.FIRE_SAND: "threw sand",
    "fired": "fired {shots}",
    "launched": "launched {missiles}",
    "penetrated": "{count} got through",
    "glanced": "{count} glanced off",
    "missile_missed": "{missiles} missed",
    "jammed": "jammed {missiles}",
    "broke_lock": "broke a sensor lock",
    "repelled": "drove off the boarders",
    "gained_ground": "won the fighting aboard",
    "jumped": "Jumped",
    Status.WITHDRAWN: "withdrew",
    Status.DESTROYED: "destroyed",
    Status.ABANDONED: "abandoned ship",
    Status.SURRENDERED: "surrendered to {target}",
    Status.CAPTURED: "captured by {target}",
}
_OWN = {
    Action.COORDINATE: "coordinated",
    Action.INCREASE_INITIATIVE: "rallied",
    Action.LINE_UP_SHOT: "lined up",
    Action.SENSOR_TARGETING: "locked on",
    Action.INSPECT_CONTACT: "inspected {target}",
    Action.ELECTRONIC_WARFARE: "jammed",
    Action.PREPARE_JUMP: "plotted a Jump",
    Reaction.TRIGGER_NUCLEAR_DAMPER: "damped {count}",
    Reaction.TRIGGER_MESON_SCREEN: "screened {count}",
    "covered": "patched the {detail}",
}
"""What no other vessel can see."""


class Entry(Struct, frozen=True):
    turn: int
    vessel: str
    text: str


def _phrase(deed: Deed, own: bool, target: str) -> str | None:
    if deed.detail == "failed":
        return f"failed to {SHORT[Action(deed.what)]}" if own and deed.what in SHORT else None
    template = _SEEN.get(deed.what) or (_OWN.get(deed.what) if own else None)
    counts = {"shots": plural(deed.count, "shot"), "missiles": plural(deed.count, "missile")}
    return template and template.format(
        count=deed.count, target=target, detail=words(deed.detail), **counts
    )


def account(battle: Battle, index: int, deeds: Iterable[Deed]) -> list[Entry]:
    """A line for each vessel in each turn. Only an identified enemy shows where it was hit."""
    names = ["you" if i == index else each.name for i, each in enumerate(battle.vessels)]
    said: dict[tuple[int, int], list[str]] = defaultdict(list)
    hit: dict[tuple[int, int], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for deed in deeds:
        if deed.what == "damaged":
            plain = (
                deed.target == index
                or battle.vessels[index].sensed.get(deed.target, 0) >= IDENTIFIED
            )
            hit[deed.turn, deed.target][words(deed.detail) if plain else "somewhere"] += deed.count
        elif phrase := _phrase(deed, deed.actor == index, names[deed.target]):
            said[deed.turn, deed.actor].append(phrase)
    entries = []
    for turn, who in sorted({*said, *hit}):
        parts = [", ".join(said.get((turn, who), ()))]
        if places := hit.get((turn, who)):
            where = ", ".join(f"{place} {n}" if n > 1 else place for place, n in places.items())
            parts.append(
                f"took {plural(sum(places.values()), 'hit')}"
                + f" ({where})" * ("somewhere" not in places)
            )
        entries.append(
            Entry(turn, "You" if who == index else names[who], "; ".join(filter(None, parts)))
        )
    return entries
