"""The operator's `advance`, `audit` and `help` commands, which `cepheus admin` runs."""

from itertools import chain, islice
from typing import Annotated

from models.integrity import READ_ERRORS
from models.people import captain_ids
from shell.context import Context
from shell.screen.figures import game_time, plural, span
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, RunAgain, operator_command
from shell.syntax.kinds import Span, Text
from shell.views.help import Help, help_on
from shell.wording.sentences import sentence, worded
from sim.audit.books import book_faults
from sim.audit.signatures import signature_faults
from sim.audit.storage import storage_faults
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.players.moderation import OPERATOR, record

MOST_FAULTS = 500


@worded
class ClockRunning(Refusal):
    """The clock is running. To move it by hand, serve with --clock manual."""


@worded
class AuditFailed(Refusal):
    """The audit found faults. {faults}"""

    faults: list[str]


class Advanced(Result, frozen=True):
    time: Seconds

    def show(self, page: Page) -> None:
        page.say(f"It is now {game_time(self.time)}.")


@operator_command("advance", topic="Operating", when=ALWAYS, example="advance 30d")
def advance(
    context: Context,
    time: Annotated[Seconds, Span("how far, in game time")],
    *,
    _left: Seconds | None = None,
) -> Advanced | RunAgain[Advanced]:
    """Move a manual clock ahead, and run what falls due.

    Ctrl-C stops it where the clock stands.
    """
    if context.options.rate is not None:
        raise ClockRunning
    if _left == 0 or context.no_writes:
        return Advanced(context.now)
    if _left is None:
        record(context.universe, OPERATOR, "advance", note=span(time))
    # Pass on the time that is left, not the target, so that two advances at once add up.
    target = context.universe.skipping_to + (_left or time)
    reached = context.universe.skip_towards(target)
    return RunAgain({"_left": target - reached}, until=reached)


class Audited(Result, frozen=True):
    captains: int
    faults: list[str]

    def show(self, page: Page) -> None:
        page.say(f"No faults, in the books and ships of {plural(self.captains, 'captain')}.")


@operator_command("audit", topic="Operating", when=ALWAYS, on_snapshot=True, example="audit")
def run_audit(context: Context) -> Audited:
    """Check that the universe adds up.

    It checks that every page and record can be read, the journal against every balance, cargo
    and stores against capacity, and that every ship under way has its next event. It verifies
    every signature and opens every seal, and shows no letter's text. It reads a snapshot, so play
    goes on.
    """
    faults = list(islice(storage_faults(), MOST_FAULTS + 1))
    try:
        faults += islice(chain(book_faults(), signature_faults()), MOST_FAULTS + 1 - len(faults))
    except READ_ERRORS:
        if not faults:
            raise
    if faults:
        sentences = [sentence(fault) for fault in faults[:MOST_FAULTS]]
        if len(faults) > MOST_FAULTS:
            sentences.append(f"The audit stopped at {MOST_FAULTS} faults.")
        raise AuditFailed(sentences)
    return Audited(len(captain_ids()), [])


@operator_command("help", topic="Operating", when=ALWAYS, example="help advance")
def show_help(context: Context, subject: Annotated[str | None, Text("a command")] = None) -> Help:
    """List the operator's commands, or explain one."""
    return help_on(operator_command, {}, subject or "operating")
