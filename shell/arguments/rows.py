"""Choosing a row of a list, by its number, its code or its name."""

from collections.abc import Callable, Iterable, Mapping

from shell.context import Context
from shell.syntax.matching import MOST_CHOICES, choose, matches
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.players import listings


@worded
class Namesakes(Refusal):
    """{typed} could be: {choices}. Give the number."""

    typed: str
    choices: list[str]


@worded
class NotOnOffer(Refusal):
    """{typed} is not on offer here today. Give a row or a code from: {command}"""

    typed: str
    command: str


def find_numbered[T](
    kind: str, typed: str, numbered: Mapping[int, T], *namings: Callable[[T], str]
) -> T:
    """By number, or by the first way of naming that matches. Namesakes need their numbers."""
    if typed.removeprefix("#") in map(str, numbered):
        return numbered[int(typed.removeprefix("#"))]
    for naming in namings:
        found = matches(typed, {naming(each) for each in numbered.values()})
        named = {number: each for number, each in numbered.items() if naming(each) in found}
        if len(named) > 1:
            choices = [f"{number} ({namings[0](each)})" for number, each in named.items()]
            raise Namesakes(quoted(typed), choices[:MOST_CHOICES])
        if named:
            return named.popitem()[1]
    return choose(kind, typed, {namings[0](each): each for each in numbered.values()})


def remember_rows(context: Context, listing: str, codes: Iterable[str]) -> None:
    if not context.no_writes:
        listings.remember(context.player.id, listing, ((code,) for code in codes))


def find_row[T](context: Context, listing: str, typed: str, open_now: Mapping[str, T]) -> T:
    """One of a market's offers, by its row in the last listing or by its code."""
    if typed.upper() in open_now:
        return open_now[typed.upper()]
    if not (typed.isascii() and typed.isdecimal()):
        raise NotOnOffer(quoted(typed), listing)
    (code,) = listings.row(context.player.id, listing, int(typed))
    if code not in open_now:
        raise listings.Stale(listing)
    return open_now[code]
