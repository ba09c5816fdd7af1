"""The log of a fight in words, as one vessel saw it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from msgspec import Struct

from shell.screen.figures import Calendar, game_time, plural, span, words
from sim.combat.rules import Action, Reaction
from sim.combat.vessel import Battle, CombatLogEntry, Status
from sim.core.units import Seconds

ACTIONS_BY_WORD = {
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
"""The action that each word of a combat order stands for."""
ACTION_WORDS = {action: name for name, action in ACTIONS_BY_WORD.items()}
"""The word that a player types for each action."""
HOLD = "hold"
DOINGS = {
    "fighting": "",
    "running": ", running",
    "grappled": ", in a boarding action",
    "yielding": ", offering to surrender",
}
_MAJOR_EVENTS = {
    Status.DESTROYED: "{was} destroyed",
    Status.CAPTURED: "{was} captured by {target}",
    Status.SURRENDERED: "surrendered to {target}",
    Status.ABANDONED: "abandoned ship",
    "jumped": "Jumped",
    "joined": "joined the fight",
    Status.WITHDRAWN: "withdrew",
    Action.OFFER_SURRENDER: "offered to surrender",
    Action.BOARD: "sent boarders to {target}",
    "breached": "sent boarders to {target} by breaching tube",
    "repelled": "drove off the boarders",
    "gained_ground": "won the fighting aboard",
}
_MOVES = {
    Action.CLOSE_RANGE: "closed",
    Action.OPEN_RANGE: "opened the range",
    Action.BREAK_PURSUIT: "broke pursuit",
}
_VISIBLE_TO_ALL = {
    "fired": "fired {shots}",
    "launched": "launched {missiles}",
    "glanced": "landed {shots} harmlessly",
    Action.EVASIVE_MANEUVERS: "evaded",
    Reaction.POINT_DEFENSE: "shot down {missiles}",
    "jammed": "jammed {missiles}",
    Reaction.DODGE: "dodged {shots}",
    Reaction.FIRE_SAND: "threw sand",
    "broke_lock": "broke a sensor lock",
    "held": "held {target} with a grappling arm",
}
_VISIBLE_TO_ACTOR = {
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
    "auto_repaired": "auto-repaired the {detail}",
    "computer_fired": "had Fire Control aim {shots}",
    "program_evaded": "avoided {shots} by the Evade program",
    "reflected": "weakened {shots} with reflec",
    "sealed": "sealed the fuel leak",
    "shielded": "kept out radiation with shielding",
    "programs_stopped": "lost the combat programs to radiation",
    "programs_survived": "kept the hardened computer running",
}
"""The phrases for actions that only the vessel that took them can see."""
_TEMPLATES = _MAJOR_EVENTS | _MOVES | _VISIBLE_TO_ALL | _VISIBLE_TO_ACTOR
_HEADLINES = {
    *_MAJOR_EVENTS,
    *_MOVES,
    "damaged",
    "covered",
    "auto_repaired",
    "programs_stopped",
    "held",
    Action.PREPARE_JUMP,
    Action.INSPECT_CONTACT,
}


class CombatLogRow(Struct, frozen=True):
    turn: int
    vessel: str
    text: str
    """What the vessel did, worded to follow its name, as in "fired 2 shots"."""


def order_text(actions: Iterable[str]) -> str:
    return " ".join(ACTION_WORDS[Action(action)] for action in actions) or HOLD


def hit_location_text(name: str) -> str:
    """Return the name, in words, of the part of a vessel that was hit."""
    return words(name.removeprefix("weapon_"))


def hits_text(hits: Mapping[str, int]) -> str:
    if not hits:
        return "no hits"
    total = plural(sum(hits.values()), "hit")
    where = ", ".join(
        f"{hit_location_text(name)} x{n}" if n > 1 else hit_location_text(name)
        for name, n in hits.items()
        if name
    )
    return f"{total} ({where})" if where else total


def time_left(due: Seconds, calendar: Calendar) -> str:
    """Say how much real time is left in a turn, which is too short to give as a time of day.

    Give its end in game time if the clock is manual or the turn is over.
    """
    if calendar.rate is None or due < calendar.now:
        return f"to {game_time(due)}"
    return f"{span((due - calendar.now) / calendar.rate)} left"


PHRASES: dict[str, Callable[[Any, Calendar], str]] = {
    "hits_taken": lambda hits, _: hits_text(hits),
    "on_your_side": lambda friendly, _: "on your side" if friendly else "against you",
    "enemy_doing": lambda doing, _: DOINGS[doing],
    "missiles_incoming": lambda n, _: f" {plural(n, 'missile')} incoming." if n else "",
    "action": lambda action, _: order_text([action]),
    "other_action": lambda action, _: order_text([action]),
    "auto_actions": lambda actions, _: order_text(actions),
    "turn_ends_at": time_left,
}
"""The function that words each fact of a fight's notices and refusals, by the fact's name."""


def _phrase(entry: CombatLogEntry, own: bool, target: str) -> str | None:
    """Word one log entry, or return None if it is not shown. `own` means the viewer did it."""
    if entry.detail == "failed":
        return (
            f"failed to {ACTION_WORDS[Action(entry.what)]}"
            if own and entry.what in ACTION_WORDS
            else None
        )
    if entry.what not in _TEMPLATES or (entry.what in _VISIBLE_TO_ACTOR and not own):
        return None
    return _TEMPLATES[entry.what].format(
        was="were" if own else "was",
        count=entry.count,
        target=target,
        detail=hit_location_text(entry.detail),
        shots=plural(entry.count, "shot"),
        missiles=plural(entry.count, "missile"),
    )


def _subject(entry: CombatLogEntry) -> int:
    """Return the index of the vessel in whose row an entry is told."""
    return entry.target if entry.what == "damaged" else entry.actor


def _in_order(entries: Iterable[CombatLogEntry], index: int) -> Iterator[CombatLogEntry]:
    """Yield the entries step by step, and within a step vessel by vessel, as they came into it."""
    for (_, step), group in groupby(entries, key=lambda entry: (entry.turn, entry.step)):
        together = list(group)
        subjects = list(dict.fromkeys(map(_subject, together)))
        if not step:
            # Format 1 kept no steps, and told the viewer's own part of a turn first.
            subjects.sort(key=lambda subject: (subject != index, subject))
        yield from sorted(together, key=lambda entry: subjects.index(_subject(entry)))


def _rows(battle: Battle, index: int, entries: Iterable[CombatLogEntry]) -> list[CombatLogRow]:
    """Return the entries in time order, as the vessel at `index` saw them.

    A new row begins whenever the account passes to another vessel.
    """
    names = ["you" if i == index else each.name for i, each in enumerate(battle.vessels)]
    phrases = {
        entry: _phrase(entry, entry.actor == index, names[entry.target]) for entry in entries
    }
    seen = (entry for entry, phrase in phrases.items() if phrase or entry.what == "damaged")
    rows = []
    for (turn, who), told in groupby(_in_order(seen, index), lambda e: (e.turn, _subject(e))):
        located = who == index or battle.vessels[index].has_identified(who)
        text = ", ".join(_row_phrases(told, phrases, located=located))
        rows.append(CombatLogRow(turn, "You" if who == index else names[who], text))
    return rows


def _row_phrases(
    entries: Iterable[CombatLogEntry],
    phrases: Mapping[CombatLogEntry, str | None],
    *,
    located: bool,
) -> Iterator[str]:
    """Yield one row's phrases. A step's hits make one phrase, which says where if `located`."""
    for _, group in groupby(entries, key=lambda entry: entry.step):
        together, hits = list(group), Counter[str]()
        damaged = [entry for entry in together if entry.what == "damaged"]
        for entry in damaged:
            hits[entry.detail if located else ""] += entry.count
        for entry in together:
            if phrase := phrases[entry]:
                yield phrase
            elif entry is damaged[0]:
                yield f"took {hits_text(hits)}"


def _witnessed(battle: Battle, index: int) -> Iterator[CombatLogEntry]:
    """Return the log entries from the turns in which the vessel at `index` was in the fight."""
    me = battle.vessels[index]
    ends = (entry.turn for entry in battle.deeds if (entry.actor, entry.what) == (index, me.status))
    last = next(ends, battle.turn)
    return (entry for entry in battle.deeds if me.joined <= entry.turn <= last)


def whole_log(battle: Battle, index: int) -> list[CombatLogRow]:
    """Return the whole log of a fight, as the vessel at `index` saw it."""
    return _rows(battle, index, _witnessed(battle, index))


def headlines(battle: Battle, index: int) -> list[CombatLogRow]:
    """Return what the last turn changed, without the shots and defences that led to it."""
    latest = (entry for entry in _witnessed(battle, index) if entry.turn == battle.turn - 1)
    return _rows(battle, index, (entry for entry in latest if entry.what in _HEADLINES))
