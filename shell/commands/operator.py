"""What `cepheus admin` runs. Players cannot reach this table."""

from typing import Annotated

from shell.bridge import Bridge
from shell.commands.guide import Help, help_on
from shell.screen.figures import game_time, plural, span
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, Again, operator_command
from shell.syntax.kinds import Span, Text
from shell.wording.sentences import sentence, worded
from sim.audit import audit
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.players.moderation import OPERATOR, record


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
    bridge: Bridge, time: Annotated[Seconds, Span("how far, in game time")], *, _begun: bool = False
) -> Advanced | Again[Advanced]:
    """Move a manual clock ahead, and run what falls due."""
    if bridge.policy.rate is not None:
        raise ClockRunning
    if _begun or bridge.leaves_no_trace:
        return Advanced(bridge.now)
    record(bridge.universe, OPERATOR, "advance", note=span(time))
    return Again({"_begun": True}, until=bridge.universe.skip_by(time))


class Audited(Result, frozen=True):
    captains: int
    faults: list[str]

    def show(self, page: Page) -> None:
        page.say(f"No faults, in the books and ships of {plural(self.captains, 'captain')}.")


@operator_command("audit", topic="Operating", when=ALWAYS, aside=True, example="audit")
def run_audit(bridge: Bridge) -> Audited:
    """Check that the universe adds up.

    It checks the journal against every balance, cargo and stores against capacity, and that
    every ship under way has its next event. It reads a snapshot, so play goes on.
    """
    captains, faults = audit()
    if faults:
        raise AuditFailed([sentence(fault) for fault in faults])
    return Audited(captains, [])


@operator_command("help", topic="Operating", when=ALWAYS, example="help advance")
def show_help(bridge: Bridge, subject: Annotated[str | None, Text("a command")] = None) -> Help:
    """List the operator's commands, or explain one."""
    return help_on(operator_command, {}, subject or "operating")
