"""Ways in which a line is not understood. They end with exit status 2."""

from sim.core.facts import Refusal

HIDDEN = "***"
"""The text that an error shows in place of what may be a secret."""
_MOST_QUOTED = 40


def quoted(text: str) -> str:
    """Return what was typed in quotes, cut short enough to repeat in an error."""
    return f'"{text}"' if len(text) <= _MOST_QUOTED else f'"{text[:_MOST_QUOTED]}..."'


class Misuse(Refusal):
    pass


class LineTooLong(Misuse):
    most: int


class NotText(Misuse):
    pass


class UnclosedQuote(Misuse):
    pass


class UnknownCommand(Misuse):
    typed: str
    suggestions: list[str]


class NoQuestion(Misuse):
    typed: str


class AmbiguousCommand(Misuse):
    typed: str
    choices: list[str]


class UnknownOption(Misuse):
    typed: str
    suggestions: list[str]
    usage: str


class RepeatedOption(Misuse):
    option: str


class MissingArgument(Misuse):
    argument: str
    usage: str


class ExtraArgument(Misuse):
    typed: str
    usage: str


class BadValue(Misuse):
    argument: str
    typed: str
    expected: str


class OptionsConflict(Misuse):
    one: str
    other: str


class OptionNeeded(Misuse):
    option: str
    needed: str
