"""Every argument of every command, given junk. `stage.py` says how a new command joins."""

import json

import pytest

from shell.dispatch import State
from shell.screen.figures import Calendar
from shell.screen.rows import columns_of
from shell.session.replies import OUR_FAULT
from shell.syntax import parser
from shell.syntax.declaration import command
from shell.syntax.kinds import Flag
from tests.shell.stage import check_fits, every

JUNK = [
    "-1",
    "0",
    "0.0004",
    "1e30",
    "nan",
    "inf",
    "1,00",
    "999999999999999",
    "9" * 3000,
    "\N{ARABIC-INDIC DIGIT THREE}\N{SUPERSCRIPT TWO}",
    "x" * 10_000,
    "x" * 3000,
    "星" * 99,
    "a\x1b[2Jb",
    "\x00",
    "a\x0bb",
    "a\tb",
    "a\N{RIGHT-TO-LEFT OVERRIDE}b",
    "\udcff",
    "",
    " ",
    ",",
    "=",
    "--",
    "{0}%s'",
]


def quote(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def with_value(declared, example, parameter, value):
    """The example, with one argument changed or added."""
    tokens = iter(parser.tokenize(example)[len(declared.name.split()) :])
    words, options = [], {}
    for text, literal in tokens:
        if literal or not text.startswith("--"):
            words.append(text)
        elif isinstance(declared.options[text].kind, Flag):
            options[text] = text
        else:
            options[text] = f"{text}={quote(next(tokens).text)}"
    if parameter.positional:
        place = declared.positionals.index(parameter)
        assert len(words) >= place, f"the example must give what comes before {parameter.label}"
        words[place : None if parameter.kind.greedy else place + 1] = [value]
    else:
        options[parameter.option] = f"{parameter.option}={quote(value)}"
    return " ".join([declared.name, "--yes", *options.values(), *map(quote, words)])


def answer(game, line, player="ada"):
    """A reply that is a result or a coded refusal, in JSON and on a narrow screen."""
    reply = game.reply(line, player)
    assert reply.status != OUR_FAULT, line[:200]
    envelope = json.loads(reply.envelope(Calendar()))
    assert envelope["ok"] or envelope["error"]["code"]
    check_fits(reply, [40])
    return reply


def committed(reply):
    return reply.answer is not None and reply.answer.state is State.COMMITTED


@every(lambda case: case.command.parameters)
def test_junk_gives_a_result_or_a_coded_refusal(case, new_game):
    example = case.set_up(game := new_game())
    for parameter in case.command.parameters:
        for junk in JUNK:
            line = with_value(case.command, example, parameter, junk)
            if committed(answer(game, line, case.player)):
                assert game.faults() == [], line[:200]
                case.set_up(game := new_game())


@pytest.mark.parametrize("option", ["--once", "--revision", "--preview", "--json"])
def test_junk_in_a_common_option(game, option):
    for junk in JUNK:
        reply = answer(game, f"ship rename Kestrel {option}={quote(junk)}")
        assert option == "--once" or not committed(reply)


@every(lambda case: case.command.result.rows_field)
def test_junk_in_a_filter(case, new_game):
    game = new_game()
    example = case.set_up(game)
    tests = [*JUNK]
    for column in columns_of(case.command.result):
        tests += [f"{column}{rest}" for rest in ("<nan", ">=-1", "=", "~1e30")]
    for test in tests:
        assert not committed(answer(game, f"{example} --where {quote(test)}", case.player))


def identifiers(game, player):
    """The first identifier in each of a player's lists, and their ship's name."""
    found = {game.ship(player).name}
    for declared in command.commands.values():
        if (field := declared.result.rows_field) and not declared.changes:
            rows = game.envelope(f"{declared.name} --preview", player).get("data", {}).get(field)
            found |= {str(rows[0][k]) for k in ("id", "fingerprint") if rows and k in rows[0]}
    return {each for each in found if not each.isdecimal()}


def add_rival(game):
    # Unlike any word in the game, or a near miss would suggest that word.
    game.enlist("bob", "--ship Zyzzyx")
    game.run("take Barnard's Star --yes", "bob")


@pytest.fixture
def rivals(new_game, seen={}):  # noqa: B006 (the same seed gives the same identifiers)
    if not seen:
        add_rival(game := new_game())
        game.enlist()
        game.run("go Barnard's Star --yes")
        # What every captain under way has, such as a jump_drive, is nobody's secret.
        seen["identifiers"] = sorted(identifiers(game, "bob") - identifiers(game, "ada"))
    return seen["identifiers"]


@every(lambda case: case.player == "ada" and case.command.parameters)
def test_another_captains_identifier_is_treated_as_an_unknown_one(case, rivals, new_game):
    game = new_game()
    add_rival(game)
    example = case.set_up(game)

    def outcome(parameter, value):
        line = with_value(case.command, example, parameter, value)
        refusal = answer(game, f"{line} --preview").refusal
        return refusal and (refusal.code, refusal.facts.get("suggestions"))

    for parameter in case.command.parameters:
        # A ship's name is on its transponder, for everyone in the system to read.
        for identifier in set(rivals) - ({"Zyzzyx"} if case.name == "intercept" else set()):
            unknown = identifier[:-1] + ("Q" if identifier[-1] != "Q" else "Z")
            assert outcome(parameter, identifier) == outcome(parameter, unknown), identifier


def test_the_rival_has_identifiers_worth_trying(rivals, game):
    assert {"Zyzzyx", "SHA256:bob"} < set(rivals)
    add_rival(game)
    assert game.run("tasks", "bob")["tasks"][0]["id"] in rivals
