"""Where the generic tests run each command's example.

A command joins those tests by being declared. Its example runs in the first situation of
`SITUATIONS` that its `when` allows. If it needs more than that, give it a line in `SET_UPS`.
"""

import re
from typing import NamedTuple

import pytest
from wcwidth import wcswidth

from models.database import database
from models.ships import Phase
from shell.console.encoding import encode
from shell.display import Charset, Display
from shell.screen.figures import Calendar
from shell.screen.page import Page
from shell.syntax.declaration import (
    Command,
    Situation,
    command,
    coordinator_command,
    operator_command,
    sysop_command,
)
from sim.core.names import is_text
from sim.core.units import DAY, HOUR, MONTH
from sim.players.logins import Caller
from sim.ships import casualties
from sim.ships.upkeep import Neglect
from sim.trade import custody
from sim.trade.offers import open_offers
from tests.shell import stage_boards, stage_combat, stage_operator, stage_trade, stage_wounds
from tests.support import stranding

NEAR = "Alpha Centauri A"
WIDE_NAME = "星の船" * 10
"""As many columns as a name can fill."""
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def guest(game):
    pass


def registered(game):
    game.run("register")


def docked(game):
    game.enlist()


def under_way(game):
    game.enlist()
    game.run(f"take {NEAR} --yes")
    game.advance(2 * DAY)


def holding(game):
    """Leave the ship holding, by disabling its Jump drive on the way out to the locus."""
    game.enlist()
    game.run(f"go {NEAR} --yes")
    game.set_ship(hits={"jump_drive": 2})
    game.advance(DAY + HOUR)
    assert game.ship().phase is Phase.HOLDING


def veteran(game):
    """One voyage paid and another owed, under the widest names, with damage."""
    game.enlist(options=f'"Zoë Ångström-Łukasiewicz" --ship {WIDE_NAME}')
    for line in (f"take {NEAR} --yes", "wait paid", "work", "take 1 --yes", "wait docked"):
        game.run(line)
    game.set_ship(hits={"sensors": 1, "maneuver_drive": 1})
    game.run("alias near systems")


def laid_up(game):
    game.enlist()
    game.run("layup")


SITUATIONS = {
    Situation.DOCKED: docked,
    Situation.HOLDING: holding,
    Situation.UNDER_WAY: under_way,
    Situation.LAID_UP: laid_up,
    Situation.ENGAGED: stage_combat.engaged,
    Situation.FIGHTING: stage_combat.in_combat,
    Situation.LOST: stage_combat.lost,
    Situation.NO_CAPTAIN: registered,
    Situation.GUEST: guest,
}


def after(*lines):
    """Docked, having run these lines. `example:NAME` is that command's example."""

    def set_up(game):
        docked(game)
        for line in lines:
            name = line.removeprefix("example:")
            game.run(line if name == line else command.commands[name].example)

    return set_up


def ship_with(**fields):
    def set_up(game):
        docked(game)
        game.set_ship(**fields)

    return set_up


def loaded(game):
    docked(game)
    offer = game.do(lambda universe: open_offers(universe, game.ship().system_id)[0])
    game.do(lambda universe: custody.load(universe, game.ship(), [offer]))
    return {"K7M2QXD": offer.code}


def rich(*lines):
    def set_up(game):
        docked(game)
        game.set_cash(10**9)
        for line in lines:
            game.run(line)

    return set_up


def hurt(who, damage):
    def set_up(game):
        docked(game)
        game.injure(who, damage)

    return set_up


def short_team(game):
    game.enlist(options="--career privateer")
    game.injure("engineer", 99)


def penniless(months, then=0):
    def set_up(game):
        docked(game)
        game.set_cash(0)
        game.advance(months * MONTH)
        game.set_cash(then)

    return set_up


def casualty(game):
    docked(game)
    game.do(
        lambda u: casualties.damage_at_random(
            u, game.ship(), u.stream("test"), 1, Neglect, missed=1
        )
    )


_BUY_PETREL = "ship market", "ship buy 1 --name Petrel --yes"


def miner(*lines, days=0):
    def set_up(game):
        docked(game)
        game.become("kibble")
        game.teach("captain", trade_prospector=12)
        for line in lines:
            game.run(line)
        game.advance(days * DAY)
        lots = game.run("cargo")["lots"]
        return {"K7M2Q": lots[-1]["id"]} if lots else {}

    return set_up


def dry(game):
    """Out of fuel at the departure locus."""
    docked(game)
    game.run("go departure locus --yes")
    game.run("wait")
    game.set_ship(refined=0)


def on_watch(game):
    docked(game)
    game.run("go Mars --authority hold --yes")
    game.advance(5 * DAY)


def written_to(game):
    """One letter from bo, read or not as the example likes."""
    docked(game)
    game.enlist("bo")
    game.run("mail send ada See you at Ross 154 --yes", "bo")
    return {"K7M2QXDA": game.run("mail list --preview")["messages"][0]["id"]}


def explorer(game, find=stranding.settled_contact):
    """Back at Sol from a settled system that nobody else has seen."""
    docked(game)
    found = find(game)
    stranding.put(game, found.id)
    stranding.put(game, "Sol")
    return {"Drusador": found.name}


two_stops = after(f"plan add {NEAR}", "plan add Luhman 16 A")
mined = miner("mine --days 2 --yes", "wait")
two_ships = rich(*_BUY_PETREL)
drafting = rich("draft new samphire --yes")

# A set-up may return words to replace in the example: identifiers that it cannot know.
# An operator's command is keyed as "admin NAME".
SET_UPS = {
    "assistance cancel": after("assistance buy --yes"),
    **dict.fromkeys(("cargo", "cargo dump", "lodes"), mined),
    "fuel refine": ship_with(refined=10_000, unrefined=20_000),
    **dict.fromkeys(("mine", "plan mine"), miner()),
    "mine stop": miner("mine --yes", days=5),
    **dict.fromkeys(("plan delete", "plan discard", "plan draft", "plan file"), two_stops),
    **dict.fromkeys(("plan move", "plan replace", "plan set"), two_stops),
    "plan resume": on_watch,
    **dict.fromkeys(("rescue", "rescue call"), dry),
    "accounts forge": lambda game: game.enlist(options="--career navy") and None,
    "accounts pay": penniless(2, then=10**6),
    "bankruptcy": penniless(2),
    "captain succeed": hurt("captain", 99),
    "crew aid": hurt("steward", 5),
    "crew hire": after("crew market"),
    "crew hospital": hurt("steward", 5),
    "crew pay": penniless(1, then=1000),
    "crew recall": after("example:crew leave"),
    "crew reinforce": short_team,
    "crew surgery": hurt("steward", 14),
    "crew transfer": two_ships,
    **dict.fromkeys(("draft", "draft commission", "draft fit", "draft mount"), drafting),
    **dict.fromkeys(("draft set", "draft unmount"), drafting),
    "fleet command": rich(*_BUY_PETREL, "crew discharge steward --yes"),  # she quarters four
    "replace": ship_with(hits={"sensors": 3}),
    "reports": casualty,
    "reports ack": casualty,
    "ship buy": rich("ship market"),
    "ship commission": rich(),
    "ship sell": two_ships,
    "warrants": penniless(2),
    **dict.fromkeys(
        ("export", "mail", "mail list", "mail read", "mail reply", "trace"), written_to
    ),
    "mail sent": after("mail send ada A note to myself --yes"),
    "radio": after("example:radio send"),
    **dict.fromkeys(("surveys", "surveys claim", "surveys publish", "surveys share"), explorer),
    "yard cancel": after("refit --yes"),
    "fuel buy": ship_with(refined=10_000),
    "keys remove": after("example:keys add"),
    "password remove": after("example:password set"),
    "repair": ship_with(hits={"sensors": 1}),
    "take": after("work"),
    "tasks return": loaded,
    "unalias": after("example:alias"),
    "wait": under_way,
    **stage_boards.SET_UPS,
    **stage_combat.SET_UPS,
    **stage_operator.SET_UPS,
    **stage_trade.SET_UPS,
    **stage_wounds.SET_UPS,
}


class Case(NamedTuple):
    name: str
    command: Command
    player: str | Caller | None

    def set_up(self, game):
        """Make the example's situation, and return the line to type."""
        usual = next(s for situation, s in SITUATIONS.items() if situation in self.command.when)
        usual = stage_boards.USUAL_SET_UPS.get(self.player, usual)
        return self.line(SET_UPS.get(self.name, usual)(game) or {})

    def line(self, words):
        line = self.command.example
        for word, real in words.items():
            line = line.replace(word, str(real))
        return line


CASES = [
    *(Case(name, declared, "ada") for name, declared in command.commands.items()),
    *(
        Case(f"admin {name}", each, None)
        for name, each in operator_command.commands.items()
        if name not in stage_operator.NEED_A_SERVER
    ),
    *(Case(f"sysop {n}", c, stage_boards.SYSOP) for n, c in sysop_command.commands.items()),
    *(
        Case(f"coordinator {name}", each, stage_boards.COORDINATOR)
        for name, each in coordinator_command.commands.items()
    ),
]


def every(wanted=lambda case: True):
    """Run a test once for each command, as `case`."""
    return pytest.mark.parametrize("case", list(filter(wanted, CASES)), ids=lambda case: case.name)


def rows_written():
    return database.connection().total_changes


def screen(reply, columns=80, colour=False, rate=28):
    calendar = Calendar(reply.time, rate, 1_800_000_000, "Europe/Paris")
    page = Page(Display(columns, colour=colour), calendar)
    reply.show_result(page)
    reply.show_refusal(page)
    return page.lines


def check_fits(reply, widths=(40, 80)):
    for columns in widths:
        lines = screen(reply, columns)
        assert any(lines)
        assert [_COLOUR.sub("", line) for line in screen(reply, columns, colour=True)] == lines
        for charset in Charset:
            for line in lines:
                shown = encode(line, charset).decode(charset)
                assert is_text(shown) and wcswidth(shown) < columns, (charset, shown)
