import pytest

from shell.session.requests import GetPromptState, Suggest
from shell.syntax import completion
from shell.syntax.declaration import command
from tests.shell import stage
from tests.shell.stage import every, rows_written
from tests.support.game import caller


def offered(game, text, player="ada"):
    """What Tab would offer: each candidate's description, by the line that it would make."""
    prompt_state = game.ask(GetPromptState(caller(player))).answer
    slot = completion.slot_at(
        command, text, prompt_state.situation, prompt_state.preferences.aliases
    )
    suggestions = slot.fixed
    if slot.parameter:
        outcome = game.ask(
            Suggest(caller(player), slot.command.name, slot.parameter.name, slot.partial)
        )
        assert outcome.refusal is None
        suggestions = outcome.answer
    found = completion.candidates(slot, suggestions)
    return {text[: len(text) - each.replaces] + each.text: each.description for each in found}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("STAT", ["status"]),
        ("ship ren", ["ship rename"]),
        ("go barn", ["go Barnard's Star"]),
        ("go --yes ALPHA c", ["go --yes Alpha Centauri A", "go --yes Alpha Centauri B"]),
        ("go eridani a", ["go 40 Eridani A"]),
        ('go "barn', ['go "Barnard\'s Star"']),
        ("fuel buy u", ["fuel buy unrefined"]),
        ("work --r", ["work --risk"]),
        ("take 1 --yes --y", []),
        ("journal --account li", ["journal --account liquid"]),
        ("journal --ship b", ['journal --ship "Bright Badger"']),
        ("systems --where law<3,jum", ["systems --where law<3,jump_number"]),
        ("set timezone pari", ["set timezone Europe/Paris"]),
        ("help fuel b", ["help fuel buy"]),
        ("nonsense ", []),
    ],
)
def test_candidates(game, text, lines):
    found = list(offered(game, text))
    assert found[:1] == lines[:1] and set(found) <= set(lines)


def test_lists_and_pairs_are_completed_a_part_at_a_time(game):
    for typed, rest in (
        ("--level2 admin,brok", "er"),
        ("--crew-train navig", "ator="),
        ("--crew-train navigator=astro", "gation"),
    ):
        line = f"captain create {typed}"
        assert list(offered(game, line, "guest")) == [line + rest]


def test_candidates_are_described(game):
    assert all(offered(game, "").values())
    assert offered(game, "go barn") == {"go Barnard's Star": "1.8 pc, port B"}
    best = game.run("work")["options"][0]["destination"]
    assert offered(game, "take ")["take 1"] == best


def test_only_what_applies_is_offered(game):
    assert {"register", "help"} <= offered(game, "", "guest").keys()
    assert "status" not in offered(game, "", "guest")
    assert offered(game, "go ", "guest") == {}
    assert "take" in offered(game, "") and "register" not in offered(game, "")
    assert "captain create" not in offered(game, "captain ")
    game.run(f"go {stage.NEAR} --yes")
    assert "take" not in offered(game, "") and "plan" in offered(game, "")


def test_an_alias_is_offered_and_completed_through(game):
    game.run("alias fly go")
    found = offered(game, "fl")
    assert (found.keys(), found["fly"]) == ({"fleet", "fly"}, "go")
    assert list(offered(game, "FLY barn")) == ["FLY Barnard's Star"]


def test_another_captains_names_are_not_offered(game):
    game.enlist("bob", "--ship Rival")
    assert offered(game, "journal --ship r", "bob")
    assert not offered(game, "journal --ship r")


@every(lambda case: case.player == "ada")
def test_tab_works_at_every_point_of_the_example(case, new_game):
    game = new_game()
    line = case.set_up(game)
    before = rows_written()
    for end in range(len(line) + 1):
        assert all(map(str.isprintable, offered(game, line[:end])))
    for parameter in case.command.parameters:
        if parameter.kind.suggest:
            assert game.ask(Suggest(caller("ada"), case.name, parameter.name)).refusal is None
    assert rows_written() == before


def test_only_the_names_that_fit_are_sent(game):
    def sent(typed):
        return [
            name for name, _ in game.ask(Suggest(caller("ada"), "go", "destination", typed)).answer
        ]

    names = [each["name"] for each in game.run("systems --all")["systems"]]
    assert len(names) > len(sent("")) == completion.MOST_CANDIDATES
    assert sent("B") == [name for name in names if name.startswith("B")]
    assert sent(names[-1][:-1]) == names[-1:]
    assert (sent("barnards"), sent("jup")) == (["Barnard's Star"], ["Jupiter"])
