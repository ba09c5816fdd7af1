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
    """Return the value meant by a number, or else by the first of `namings` that matches.

    Each naming gives one kind of name for a value. A name that fits several values is refused.
    """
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
    """Store a list's codes in order, so that a later command can take a row number."""
    if not context.no_writes:
        listings.remember(context.player.id, listing, ((code,) for code in codes))


def find_row[T](context: Context, listing: str, typed: str, open_now: Mapping[str, T]) -> T:
    """Return the open offer meant by a code, or by a row number of the last listing."""
    if typed.upper() in open_now:
        return open_now[typed.upper()]
    if not (typed.isascii() and typed.isdecimal()):
        raise NotOnOffer(quoted(typed), listing)
    (code,) = listings.row(context.player.id, listing, int(typed))
    if code not in open_now:
        raise listings.Stale(listing)
    return open_now[code]
