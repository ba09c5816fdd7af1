"""Commands to create leagues of BBSes, and to set who coordinates each."""

from typing import Annotated

from msgspec import Struct

from models.boards import Coordinator, all_coordinators
from models.polities import League
from shell.commands.admin.bbs import (
    EXAMPLE_KEYS,
    NEW_TAG,
    TOPIC,
    Fingerprint,
    NothingToSet,
    find_coordinator,
    members_of,
)
from shell.context import Context
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import (
    ALWAYS,
    Proposal,
    coordinator_command,
    operator_command,
    sysop_command,
)
from shell.syntax.kinds import Flag, Text, Word
from shell.syntax.misuse import OptionsConflict
from shell.views.farewell import Farewell
from shell.views.help import Help, help_on
from sim.players import bbs, moderation
from sim.players.logins import BbsRole
from sim.polities import founding


class LeagueRow(Struct, frozen=True):
    tag: str
    name: str
    boards: list[str]
    key: str | None
    """The fingerprint of the coordinator's key, or None if the league has no coordinator."""


class Leagues(Result, frozen=True):
    rows_field = "leagues"
    leagues: list[LeagueRow]

    def show(self, page: Page) -> None:
        if not self.leagues:
            return page.say("There is no league.")
        columns = Column("Tag"), Column("League", wraps=True), Column("Boards", folds=True)
        rows = (
            (row.tag, row.name + ("" if row.key else " (no coordinator)"), ", ".join(row.boards))
            for row in self.leagues
        )
        return page.table(columns, rows)


@operator_command("leagues", topic=TOPIC, when=ALWAYS, example="leagues")
def list_leagues(context: Context) -> Leagues:
    """List the leagues and their boards."""
    return Leagues(
        [
            LeagueRow(c.id, League.get_by_id(c.league_id).name, members_of(c.league_id), c.key)
            for c in all_coordinators()
        ]
    )


class LeagueSet(Change, frozen=True):
    tag: str
    name: str
    key: str | None

    def describe(self, page: Page, will: str) -> None:
        login = f"{BbsRole.COORDINATOR}+{self.tag}"
        who = f"log in as {login} with {self.key}" if self.key else "have no way to log in"
        page.say(f"The coordinator of {self.name} {will} {who}.")


_COORDINATOR_KEY = Fingerprint("the coordinator's key")


@operator_command(
    "league add", topic=TOPIC, when=ALWAYS, example=f"league add RIM {EXAMPLE_KEYS[2]} Rim League"
)
def add_league(
    context: Context,
    tag: Annotated[str, NEW_TAG],
    key: Annotated[str, _COORDINATOR_KEY],
    name: Annotated[str, Text("the league's name")],
) -> Proposal[LeagueSet]:
    """Make a league, whose coordinator can enrol boards without you."""
    tag, name = bbs.clean_tag(tag), founding.check_league_name(name)
    if Coordinator.find(tag):
        raise bbs.TagTaken(tag)
    return Proposal(
        LeagueSet(tag, name, key),
        lambda: bbs.appoint(context.universe, tag, founding.create_league(name), key),
    )


@operator_command("league set", topic=TOPIC, when=ALWAYS, example="league set RIM --no-key")
def change_league(
    context: Context,
    tag: Annotated[str, Word("the league's tag")],
    *,
    key: Annotated[str | None, _COORDINATOR_KEY] = None,
    no_key: Annotated[bool, Flag("leave it with no coordinator")] = False,
) -> Proposal[LeagueSet]:
    """Replace or withdraw a coordinator's key. The league's boards carry on."""
    found = find_coordinator(tag)
    if key and no_key:
        raise OptionsConflict("--key", "--no-key")
    if not (key or no_key):
        raise NothingToSet(["--key", "--no-key"])
    result = LeagueSet(found.id, League.get_by_id(found.league_id).name, key)
    return Proposal(result, lambda: bbs.reappoint(context.universe, found, key))


class LeagueRenamed(Change, frozen=True):
    name: str
    old_name: str

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.old_name} {will} be known as {self.name}.")


@coordinator_command("league rename", topic=TOPIC, when=ALWAYS, example="league rename Far Rim")
def rename_league(
    context: Context, name: Annotated[str, Text("its new name")]
) -> Proposal[LeagueRenamed]:
    """Rename your league. News that has been sent keeps the old name."""
    login = context.bbs_login
    assert login
    league = League.get_by_id(Coordinator.get_by_id(login.tag).league_id)
    name = founding.check_league_name(name, league)

    def commit() -> None:
        founding.rename_league(league, name)
        moderation.record(context.universe, bbs.actor(login), "league rename", login.tag, name)

    return Proposal(LeagueRenamed(name, league.name), commit)


@coordinator_command("help", topic=TOPIC, when=ALWAYS, example="help board add")
def show_help(context: Context, subject: Annotated[str | None, Text("a command")] = None) -> Help:
    """List a coordinator's commands, or explain one."""
    return help_on(coordinator_command, {}, subject)


@coordinator_command("quit", topic=TOPIC, when=ALWAYS, runs_alone=True, example="quit")
@sysop_command("quit", topic=TOPIC, when=ALWAYS, runs_alone=True, example="quit")
def log_out(context: Context) -> Farewell:
    """Disconnect."""
    return Farewell()
