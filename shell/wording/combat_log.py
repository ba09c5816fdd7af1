"""The account of a fight, as one vessel saw it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from shell.screen.figures import Calendar, game_time, plural, span, words
from sim.combat.rules import Action, Reaction
from sim.combat.vessel import IDENTIFIED, Battle, CombatLogEntry, Status
from sim.core.units import Seconds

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
HOLD = "hold"
DOINGS = {
    "fighting": "",
    "running": ", running",
    "grappled": ", in a boarding action",
    "yielding": ", offering to surrender",
}
_GRAVE = {
    Status.DESTROYED: "{was} destroyed",
    Status.CAPTURED: "{was} captured by {target}",
    Status.SURRENDERED: "surrendered to {target}",
    Status.ABANDONED: "abandoned ship",
    "jumped": "Jumped",
    "joined": "joined the fight",
    Status.WITHDRAWN: "withdrew",
    Action.OFFER_SURRENDER: "offered to surrender",
    Action.BOARD: "sent boarders to {target}",
    "repelled": "drove off the boarders",
    "gained_ground": "won the fighting aboard",
}
_MOVES = {
    Action.CLOSE_RANGE: "closed",
    Action.OPEN_RANGE: "opened the range",
    Action.BREAK_PURSUIT: "broke pursuit",
}
_SEEN = {
    "fired": "fired {shots}",
    "launched": "launched {missiles}",
    "glanced": "landed {shots} harmlessly",
    Action.EVASIVE_MANEUVERS: "evaded",
    Reaction.POINT_DEFENSE: "shot down {missiles}",
    "jammed": "jammed {missiles}",
    Reaction.DODGE: "dodged {shots}",
    Reaction.FIRE_SAND: "threw sand",
    "broke_lock": "broke a sensor lock",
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
_TEMPLATES = _GRAVE | _MOVES | _SEEN | _OWN
_RANKS = {what: rank for rank, what in enumerate(_TEMPLATES)}
_HEADLINES = {*_GRAVE, *_MOVES, "damaged", "covered", Action.PREPARE_JUMP, Action.INSPECT_CONTACT}


class CombatLogRow(Struct, frozen=True):
    turn: int
    vessel: str
    text: str
    """A predicate, with the vessel as its subject."""


def order_text(actions: Iterable[str]) -> str:
    return " ".join(SHORT[Action(action)] for action in actions) or HOLD


def place(name: str) -> str:
    return words(name.removeprefix("weapon_"))


def hits_text(hits: Mapping[str, int]) -> str:
    where = ", ".join(place(name) + f" x{n}" * (n > 1) for name, n in hits.items() if name)
    return plural(sum(hits.values()), "hit") + f" ({where})" * bool(where) if hits else "no hits"


def time_left(due: Seconds, calendar: Calendar) -> str:
    """A turn is too short for the time of day to be of use."""
    if calendar.rate is None or due < calendar.now:
        return f"to {game_time(due)}"
    return f"{span((due - calendar.now) / calendar.rate)} left"


PHRASES: dict[str, Callable[[Any, Calendar], str]] = {
    "hits_taken": lambda hits, _: hits_text(hits),
    "on_your_side": lambda friendly, _: "on your side" if friendly else "against you",
    "enemy_doing": lambda doing, _: DOINGS[doing],
    "missiles_incoming": lambda n, _: f" {plural(n, 'missile')} incoming." * bool(n),
    "action": lambda action, _: order_text([action]),
    "other_action": lambda action, _: order_text([action]),
    "auto_actions": lambda actions, _: order_text(actions),
    "turn_ends_at": time_left,
}
"""For the facts of a fight's notices and refusals, by name."""


def _phrase(deed: CombatLogEntry, own: bool, target: str) -> str | None:
    if deed.detail == "failed":
        return f"failed to {SHORT[Action(deed.what)]}" if own and deed.what in SHORT else None
    if deed.what not in _TEMPLATES or (deed.what in _OWN and not own):
        return None
    return _TEMPLATES[deed.what].format(
        was="were" if own else "was",
        count=deed.count,
        target=target,
        detail=place(deed.detail),
        shots=plural(deed.count, "shot"),
        missiles=plural(deed.count, "missile"),
    )


def _entries(battle: Battle, index: int, deeds: Iterable[CombatLogEntry]) -> list[CombatLogRow]:
    """A line for each vessel in each turn: hits first, then the rest by weight.

    Only an identified enemy shows where it was hit.
    """
    names = ["you" if i == index else each.name for i, each in enumerate(battle.vessels)]
    said: dict[tuple[int, int], list[str]] = defaultdict(list)
    hit: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for deed in sorted(deeds, key=lambda d: (d.detail == "failed", _RANKS.get(d.what, 0))):
        if deed.what == "damaged":
            sensed = battle.vessels[index].sensed.get(deed.target, 0)
            plain = deed.target == index or sensed >= IDENTIFIED
            hit[deed.turn, deed.target][deed.detail * plain] += deed.count
        elif phrase := _phrase(deed, deed.actor == index, names[deed.target]):
            said[deed.turn, deed.actor].append(phrase)
    return [
        CombatLogRow(
            turn,
            "You" if who == index else names[who],
            ", ".join(
                [f"took {hits_text(hit[turn, who])}"] * bool(hit[turn, who]) + said[turn, who]
            ),
        )
        for turn, who in sorted({*said, *hit}, key=lambda key: (key[0], key[1] != index, key[1]))
    ]


def _witnessed(battle: Battle, index: int) -> Iterator[CombatLogEntry]:
    """A vessel sees nothing from before it came, or after it left."""
    me = battle.vessels[index]
    ends = (deed.turn for deed in battle.deeds if (deed.actor, deed.what) == (index, me.status))
    last = next(ends, battle.turn)
    return (deed for deed in battle.deeds if me.joined <= deed.turn <= last)


def account(battle: Battle, index: int) -> list[CombatLogRow]:
    return _entries(battle, index, _witnessed(battle, index))


def headlines(battle: Battle, index: int) -> list[CombatLogRow]:
    """What the last turn changed, without the shots and parries that led to it."""
    latest = (deed for deed in _witnessed(battle, index) if deed.turn == battle.turn - 1)
    return _entries(battle, index, (d for d in latest if d.what in _HEADLINES))
