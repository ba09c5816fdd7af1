"""A command is one typed function with a docstring; everything else is read from that."""

import enum
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from types import UnionType
from typing import Any, TypeAliasType, get_args, get_origin, get_type_hints

from shell.screen.result import Result
from shell.syntax.kinds import ArgumentKind, Flag, Tests, Word
from sim.core.units import Seconds

REQUIRED = inspect.Parameter.empty
PART_ROWS = 200


# The state of a player and their ship, which decides the commands that they can give.
class Situation(enum.StrEnum):
    GUEST = "guest"
    NO_CAPTAIN = "no_captain"
    DOCKED = "docked"
    HOLDING = "holding"
    UNDER_WAY = "under_way"
    LAID_UP = "laid_up"
    ENGAGED = "engaged"
    FIGHTING = "fighting"
    LOST = "lost"


ALWAYS = frozenset(Situation)
REGISTERED = ALWAYS - {Situation.GUEST}
IN_COMMAND = REGISTERED - {Situation.NO_CAPTAIN}
ENGAGED = frozenset({Situation.ENGAGED})
FIGHTING = frozenset({Situation.FIGHTING})
LOST = frozenset({Situation.LOST})
ACTIVE = IN_COMMAND - {Situation.LAID_UP} - ENGAGED - FIGHTING - LOST
STOPPED = ACTIVE - {Situation.UNDER_WAY}
DOCKED = frozenset({Situation.DOCKED})
LAID_UP = frozenset({Situation.LAID_UP})
IN_PORT = DOCKED | LAID_UP


@dataclass(frozen=True, slots=True)
class Proposal[R: Result]:
    """What a command would do, with every refusal already checked.

    The dispatcher previews it, asks about it or commits it, so a preview never writes.
    """

    result: R
    commit: Callable[[], object]
    terms: object = None
    """The value from which the preview's revision is computed. None means the whole result."""
    confirm: bool = False
    """Whether to ask for confirmation this time, though the command does not always ask."""


@dataclass(frozen=True, slots=True)
class RunAgain[R: Result]:
    """A request to run an unfinished command again, at the player's next notice or at `until`."""

    arguments: dict[str, Any]
    """The changes to the arguments for the next run."""
    until: Seconds | None = None
    expected: Seconds | None = None
    """The game second at which the command should finish, for the progress line."""
    timeout: float | None = None
    """The real seconds after which to give up, counted from the first run. None for no limit."""
    results: tuple[R, ...] = ()
    """The results that a stream sends before the next run."""
    most_results: int | None = None
    """The number of results after which a stream ends. None for no limit."""
    snapshot_reads: Mapping[str, Callable[[], Any]] | None = None
    """Slow reads to run on a snapshot, in place of waiting.

    Each one's result is passed to the next run as the argument that its key names.
    """


@dataclass(frozen=True, slots=True)
class ListPart[R: Result]:
    """Some rows of a list that may be too long to read or hold at once.

    The rows of all its parts are sent as one answer, with the other fields of the last.
    """

    result: R
    read_next: Callable[[], ListPart[R]] | None = None
    """The function that reads the next part. None for the last part."""
    uses_caches: bool = False
    """Whether the next part must be read on the scheduler's thread, and not on a snapshot."""


def in_parts[K, R: Result](
    keys: Sequence[K],
    read: Callable[[Sequence[K]], R],
    *,
    uses_caches: bool = False,
    rows: int = PART_ROWS,
) -> ListPart[R]:
    """Read the first part of a list, given a key for each row and a way to read some of them."""

    def part_from(start: int) -> ListPart[R]:
        end = start + rows
        read_next = partial(part_from, end) if end < len(keys) else None
        return ListPart(read(keys[start:end]), read_next, uses_caches)

    return part_from(0)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: ArgumentKind
    default: Any
    positional: bool

    @cached_property
    def option(self) -> str:
        return "--" + self.name.rstrip("_").replace("_", "-")

    @property
    def label(self) -> str:
        return self.kind.label or self.name.rstrip("_").upper()

    @property
    def title(self) -> str:
        return self.label if self.positional else self.option

    @property
    def syntax(self) -> str:
        valued = not self.positional and not isinstance(self.kind, Flag)
        return f"{self.option} {self.label}" if valued else self.title


def _common(name: str, kind: ArgumentKind) -> Parameter:
    return Parameter(name, kind, None, positional=False)


FOR_ALL = (
    _common("json", Flag("answer in one line of JSON")),
    _common("help", Flag("explain the command")),
)
FOR_CHANGES = (
    _common("yes", Flag("commit without asking")),
    _common("preview", Flag("show what would happen, and commit nothing")),
    _common("once", Word("a resend with this key returns the first success", label="KEY")),
    _common("revision", Word("commit only if the preview with this revision still holds")),
)
FOR_LISTS = (
    _common("csv", Flag("write the rows as CSV")),
    _common("where", Tests("keep rows that match, as in jump_number<3", label="TESTS")),
)


@dataclass(frozen=True, eq=False)
class Command:
    """A declared command. `CommandTable.__call__` explains the options that it is declared with."""

    name: str
    function: Callable[..., Any]
    example: str
    topic: str
    when: frozenset[Situation]
    confirm: bool
    runs_alone: bool
    on_snapshot: bool
    parameters: tuple[Parameter, ...]
    result: type[Result]
    changes: bool
    """Whether it can return a `Proposal`."""
    wants_online: bool
    """Whether it takes `_online`, the list of connected players."""
    for_changes: tuple[Parameter, ...]
    """The options that its table gives to every command that changes something."""

    @cached_property
    def paragraphs(self) -> list[str]:
        text = inspect.getdoc(self.function) or ""
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @property
    def summary(self) -> str:
        return self.paragraphs[0].removesuffix(".")

    @cached_property
    def positionals(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if parameter.positional)

    @cached_property
    def offered(self) -> tuple[Parameter, ...]:
        """The options that help and completion show."""
        own = tuple(parameter for parameter in self.parameters if not parameter.positional)
        changes = tuple(
            p for p in self.for_changes if self.changes and (self.confirm or p.name != "yes")
        )
        return own + changes + (FOR_LISTS if self.result.rows_field else ()) + FOR_ALL

    @cached_property
    def options(self) -> dict[str, Parameter]:
        """Every option that is accepted, by name.

        A script may put `--yes` and its like on every line, so every command takes them.
        """
        return {parameter.option: parameter for parameter in self.for_changes + self.offered}

    @cached_property
    def secrets(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if parameter.kind.secret)

    @cached_property
    def hardened(self) -> tuple[Parameter, ...]:
        """The secret parameters whose values go through `harden` before the game sees them."""
        return tuple(parameter for parameter in self.secrets if parameter.kind.hardens)

    @cached_property
    def usage(self) -> str:
        parts = [p.syntax if p.default is REQUIRED else f"[{p.syntax}]" for p in self.positionals]
        own = [f"[{p.syntax}]" for p in self.parameters if not p.positional]
        return " ".join([self.name, *parts, *(own if len(own) <= 3 else ["[OPTIONS]"])])


def _kind_of(annotation: Any) -> ArgumentKind:
    """Return the kind of argument that a parameter is annotated with, even through an alias."""
    if isinstance(annotation, TypeAliasType):
        annotation = annotation.__value__
    kind: ArgumentKind = get_args(annotation)[1]
    return kind


class CommandTable:
    """The commands that one kind of caller can reach."""

    def __init__(self, for_changes: tuple[Parameter, ...] = FOR_CHANGES) -> None:
        self._for_changes = for_changes
        self.commands: dict[str, Command] = {}
        self.groups: dict[str, dict[str, Command]] = {}
        """The commands by first word, then by second. A one-word command's second word is ""."""

    def __call__[F: Callable[..., Any]](
        self,
        name: str,
        *,
        example: str,
        topic: str,
        when: frozenset[Situation] = IN_COMMAND,
        confirm: bool = False,
        runs_alone: bool = False,
        on_snapshot: bool = False,
    ) -> Callable[[F], F]:
        """Declare a command. Its first parameter is the `Context`.

        `when` holds the situations in which it can be given. `confirm` asks the player before
        committing. `runs_alone` keeps a batch from sending later lines with it. `on_snapshot`
        runs it on a snapshot, off the scheduler thread, for long reading.
        Players cannot give a parameter whose name begins with an underscore: those are for
        `RunAgain`, and `_online` is the session's list of connected players.
        """

        def declare(function: F) -> F:
            hints = get_type_hints(function, include_extras=True)
            parameters = tuple(
                Parameter(p.name, _kind_of(hints[p.name]), p.default, p.kind != p.KEYWORD_ONLY)
                for p in list(inspect.signature(function).parameters.values())[1:]
                if not p.name.startswith("_")
            )
            returns = hints["return"]
            forms = get_args(returns) if isinstance(returns, UnionType) else (returns,)
            wrappers = [get_origin(form) for form in forms]
            secret = any(parameter.kind.hardens for parameter in parameters)
            continues = RunAgain in wrappers or ListPart in wrappers
            declared = Command(
                name=name,
                function=function,
                example=example,
                topic=topic,
                when=when,
                confirm=confirm,
                runs_alone=runs_alone or on_snapshot or secret or continues or "_online" in hints,
                on_snapshot=on_snapshot,
                parameters=parameters,
                result=get_args(forms[0])[0] if wrappers[0] else forms[0],
                changes=Proposal in wrappers,
                wants_online="_online" in hints,
                for_changes=self._for_changes,
            )
            first, _, second = name.partition(" ")
            self.commands[name] = self.groups.setdefault(first, {})[second] = declared
            return function

        return declare


command = CommandTable()
# Retry records belong to players, and an operator's `--once` must not be silently ignored.
_WITHOUT_ONCE = tuple(parameter for parameter in FOR_CHANGES if parameter.name != "once")
operator_command = CommandTable(_WITHOUT_ONCE)
sysop_command = CommandTable(_WITHOUT_ONCE)
coordinator_command = CommandTable(_WITHOUT_ONCE)
