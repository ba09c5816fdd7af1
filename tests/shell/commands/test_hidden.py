"""Two universes that differ only in what has not reached a captain must look alike to them.

Rulebook: Hidden information. A command joins by being declared, as `stage.py` says. A new
kind of fact joins by a line in `happenings`.
"""

import json
import secrets
from collections import defaultdict

import pytest

from models.mail import Letter
from shell.screen.figures import Calendar
from shell.session.requests import GetPromptState, Suggest
from shell.syntax.declaration import IN_COMMAND, command
from sim.core.units import DAY
from sim.legal_orders import filing
from sim.news import standings
from sim.trade.offers import open_offers
from sim.traffic import services
from sim.worlds import atlas
from tests.shell import stage
from tests.support.carrying import jump
from tests.support.game import caller
from tests.support.rows import count_of, rows_of
from tests.support.stranding import chart, put, settled_contact

RIVAL = "zed"
VOID = (9.0, 6.0, -3.0)
PLAYER_CASES = [case for case in stage.CASES if case.player == "ada"]


@pytest.fixture(autouse=True)
def practice_rolls_repeat(monkeypatch):
    """They are the only dice that do not come from the universe."""
    monkeypatch.setattr(secrets, "randbelow", lambda _: 0)


def place_rival(game):
    """In both universes, since a player's name is outside the game. Returns two systems."""
    ship = game.ship()
    others = [id for id, _ in atlas.near(ship.position, 6) if id != ship.system_id]
    bound_for = game.run("status")["destination"]
    first, second = [id for id in others if atlas.system(id).name != bound_for][:2]
    game.enlist(RIVAL)
    put(game, first, RIVAL)
    game.advance(1)  # a system visited in the first second would pass for one of the founders
    return first, second


def happenings(game, next_door, beyond):
    """All within one second, and none of it where ada is. Returns words that would probe it."""
    last_letter = count_of(Letter)
    contact = settled_contact(game, game.ship().position)
    offers = game.do(lambda universe: open_offers(universe, next_door))
    if offers:
        game.envelope(f"claim {offers[0].code} --yes", RIVAL)
    for line in ("ship rename Shadow", "mail send ada Psst --yes", "radio send Psst"):
        game.run(line, RIVAL)
    game.run("mail block ada", RIVAL)

    def at_the_office(universe):
        filing.file_warrant(
            universe,
            game.ship(),
            "forgery",
            5000,
            complainant="a test",
            office_id=next_door,
        )
        standings.file(universe, game.ship(RIVAL), 10**9)
        standings.announce(universe, next_door, standings.Bankrupted(RIVAL, "Shadow"))
        for line in services.departures(next_door):
            services.lose_vessel(universe, line, line.next_departure(universe.now + 1), next_door)

    game.do(at_the_office)
    put(game, VOID, RIVAL)
    secret = next(
        e for e in chart(game, RIVAL).nearest_first(VOID) if e.id not in chart(game).entries
    )
    for system in (secret, contact):
        put(game, system.id, RIVAL)
        put(game, next_door, RIVAL)
        for verb in ("claim", "share ada", "publish"):
            game.envelope(f"surveys {verb} {system.name} --yes", RIVAL)
    jump(game, beyond, RIVAL, seconds=0)
    codes = [letter.code for letter in rows_of(Letter.select().where(Letter.id > last_letter))]
    return [*codes, *(offer.code for offer in offers[:1])], [contact.name, secret.name]


def probes(codes, names):
    """Every argument that can name something, given each hidden thing."""
    for declared in command.commands.values():
        first = declared.positionals[:1]
        if first and first[0].kind.name in ("word", "text") and not declared.secrets:
            yield from (
                f"{declared.name} {word}" for word in (*codes[:2], codes[-1], *names, RIVAL)
            )
    yield from (f"{verb} {code}" for verb in ("trace", "mail read", "export") for code in codes)
    for declared in command.commands.values():
        for option in (each for each in declared.parameters if each not in declared.positionals):
            if option.kind.name == "word" and option.option not in declared.example:
                words = codes[-1], *names, RIVAL
                yield from (f"{declared.example} {option.option} {word}" for word in words)
    yield from (f"signers --system {name}" for name in names)
    yield from ("go 9,6,-3", f"mail send {RIVAL} hi --weeks 52")


def seen(game, lines, commands):
    found = {}
    for number, line in enumerate(lines):
        reply = game.reply(line)
        envelope = json.loads(reply.envelope(Calendar()))
        assert envelope.get("error", {}).get("code") != "internal", line
        found[number, line] = envelope, stage.screen(reply)
    for declared in commands:
        for parameter in (each for each in declared.parameters if each.kind.suggest):
            for typed in ("", "b"):
                request = Suggest(caller("ada"), declared.name, parameter.name, typed)
                found[request] = game.ask(request).answer
    told = [(n.time, n.report) for n in game.notices if n.player_id == game.ship().captain_id]
    return found | {"prompt": game.ask(GetPromptState(caller("ada"))).answer, "notices": told}


def differences(game, lines_for, commands, wait=0):
    places = place_rival(game)
    saved, game.notices = game.saved(), []
    lines = lines_for(*happenings(game, *places))
    game.advance(wait)
    eventful = seen(game, lines, commands)
    game.restore(saved)
    game.advance(wait)
    quiet = seen(game, lines, commands)
    return {
        key: first_change(quiet[key], eventful[key]) for key in quiet if quiet[key] != eventful[key]
    }


def first_change(one, other):
    """Enough of each to say what gave it away."""
    one, other = repr(one), repr(other)
    alike = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
    start = max(0, alike - 80)
    return one[start : start + 160], other[start : start + 160]


def every_example(option):
    usable = [case.command for case in PLAYER_CASES if case.name != "wait"]
    lists = [f"{each.example} --csv" for each in usable if each.result.rows_field]
    return [f"{line} {option}" for line in (*lists, *(each.example for each in usable))]


@pytest.mark.parametrize(
    ("set_up", "wait"),
    [
        *(
            (stage.SITUATIONS[situation], 0)
            for situation in stage.SITUATIONS
            if situation in IN_COMMAND
        ),
        (stage.docked, 7 * DAY - 1),
        (stage.veteran, 6 * DAY),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_no_command_or_completion_tells_what_has_not_arrived(new_game, set_up, wait):
    game = new_game()
    set_up(game)

    def lines(codes, names):
        probing = [f"{line} --preview" for line in probes(codes, names)] if wait else []
        return [*every_example("--preview"), *probing, *every_example("--yes")]

    found = differences(game, lines, command.commands.values(), wait)
    assert not found, "\n".join(map(str, found.items()))


def by_set_up():
    groups = defaultdict(list)
    for case in PLAYER_CASES:
        if case.name in stage.SET_UPS and case.command.when & IN_COMMAND and case.name != "wait":
            groups[stage.SET_UPS[case.name]].append(case)
    return groups.items()


@pytest.mark.parametrize(
    ("set_up", "cases"), [pytest.param(*group, id=group[1][0].name) for group in by_set_up()]
)
def test_nor_does_an_example_in_its_own_set_up(new_game, set_up, cases):
    game = new_game()
    words = set_up(game) or {}
    typed = [case.line(words) for case in cases]
    lines = [f"{line} {option}" for option in ("--preview", "--yes") for line in typed]
    found = differences(game, lambda *_: lines, [case.command for case in cases])
    assert not found, "\n".join(map(str, found.items()))


def test_the_same_facts_do_show_once_they_have_come(new_game):
    game = new_game()
    stage.docked(game)
    lines = ["mail list", "news events", "standings", "warrants", "systems --all"]
    differing = differences(game, lambda *_: lines, [], wait=20 * DAY)
    assert differing.keys() >= {*enumerate(lines), "notices"}
