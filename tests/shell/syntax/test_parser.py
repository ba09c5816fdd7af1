import pytest
from hypothesis import given
from hypothesis import strategies as st

import shell.commands  # noqa: F401  (declares every command)
from shell.console.text import printable
from shell.syntax import parser
from shell.syntax.declaration import command, operator_command
from shell.syntax.kinds import Choice, Count, Pairs, Several, Span, Tons, Unreadable, Word
from shell.syntax.misuse import Misuse, UnknownOption
from sim.core.names import BadName, clean_name
from tests.shell.stage import check_fits


def parse(line, table=command):
    return parser.parse(table, parser.tokenize(line))


def misuse(line):
    with pytest.raises(Misuse) as caught:
        parse(line)
    return caught.value.report()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("  go \t Sol \r\n", ["go", "Sol"]),
        ("go Barnard's Star", ["go", "Barnard's", "Star"]),
        ('go "Barnard\'s Star"', ["go", "Barnard's Star"]),
        ("""say 'a "b"' "c \\"d\\" \\\\" ''""", ["say", 'a "b"', 'c "d" \\', ""]),
        ('--ship="Second Wind"', ["--ship=Second Wind"]),
        ('--where name="Ross 154"', ["--where", "name=Ross 154"]),
        ("go\N{NO-BREAK SPACE}Sol", ["go", "Sol"]),
    ],
)
def test_words(line, words):
    assert [token.text for token in parser.tokenize(line)] == words


@pytest.mark.parametrize(
    ("line", "name", "arguments"),
    [
        ("STATUS", "status", {}),
        ("stat", "status", {}),
        ("system", "system", {}),
        ("sh REN Second  Wind", "ship rename", {"name": "Second Wind"}),
        ("ship rename -- --yes --json", "ship rename", {"name": "--yes --json"}),
        ('ship rename "--yes"', "ship rename", {"name": "--yes"}),
        ("go Ross --NO-TAPE 154", "go", {"destination": "Ross 154", "no_tape": True}),
        ("fuel buy UNREF 1,000 t", "fuel buy", {"grade": "unrefined", "amount": 1_000_000}),
        ("fuel buy 12.5", "fuel buy", {"amount": 12_500}),
        ("work --max=10 --risk 5", "work", {"max_": 10_000, "risk": 5}),
        ("wait 1d 6h", "wait", {"until": 108_000}),
        ("set timezone new york", "set timezone", {"zone": "America/New_York"}),
        ("?", "help", {}),
        ("take --help", "help", {"subject": "take"}),
        ("fuel buy -h", "help", {"subject": "fuel buy"}),
    ],
)
def test_lines(line, name, arguments):
    call = parse(line)
    assert (call.command, call.arguments) == (name, arguments)


def test_common_options_go_anywhere_after_the_name():
    call = parse("--json take -y 1 --once k --revision r --preview")
    assert call == parser.Invocation(
        "take", {"choice": "1"}, json=True, yes=True, preview=True, once="k", revision="r"
    )
    assert parse("status --yes --once k").command == "status"


def test_the_operator_is_told_that_once_does_nothing_for_them():
    with pytest.raises(UnknownOption):
        parse("invite --once k", operator_command)


@pytest.mark.parametrize(
    ("line", "code", "facts"),
    [
        ("stauts", "unknown_command", {}),
        *((line, "no_question", {}) for line in ("y", "Y --yes", "yes", "n", "No", "y cancel")),
        ("advance 30d", "unknown_command", {}),
        ("sy", "ambiguous_command", {"choices": ["system", "systems"]}),
        ("fuel", "ambiguous_command", {"choices": ["fuel collect", "fuel refine", "fuel buy"]}),
        ("work --ris 5", "unknown_option", {}),
        ("status --csv", "unknown_option", {}),
        ("work --max 1 --max 2", "repeated_option", {"option": "--max"}),
        ("work --max --all", "missing_argument", {}),
        ("route", "missing_argument", {"argument": "SYSTEM"}),
        ("status now", "extra_argument", {}),
        ("take 1 --yes=no", "bad_value", {"argument": "--yes"}),
        ("fuel buy diesel", "bad_value", {"argument": "GRADE"}),
        ("fuel buy refined lots", "bad_value", {"argument": "TONS"}),
        ("fuel buy 0.0004", "bad_value", {"argument": "TONS"}),
        ("fuel buy 10 refined", "bad_value", {}),
        ("why 0", "bad_value", {"argument": "COUNT"}),
        ("password set short", "bad_value", {"typed": '"***"'}),
        ("systems --csv --json", "options_conflict", {}),
        ("events --csv --follow", "options_conflict", {}),
        ('ship rename "Second Wind', "unclosed_quote", {}),
        ("ship rename A\nstatus", "not_text", {}),
        ('take "a\x1cb"', "not_text", {}),
        ("x" * 4097, "line_too_long", {"most": 4096}),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_lines_that_are_not_understood(line, code, facts):
    report = misuse(line)
    assert report.code == code
    assert facts.items() <= report.facts.items()


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("stauts", "status"),
        ("rename", "ship rename"),
        ("ship renmae X", "ship rename"),
        ("take 1 --prevew", "--preview"),
    ],
)
def test_did_you_mean(line, meant):
    assert misuse(line).facts["suggestions"][0] == meant


SKILL = Choice("", ("gun_combat", "gunnery", "admin"))


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        (
            Count("", 1, 2000),
            {"1": 1, "1,000": 1000, "2000": 2000},
            ["0", "2001", "1,00", "1.0", "1_000", "+1", "1e3", "\N{ARABIC-INDIC DIGIT THREE}"],
        ),
        (
            Tons(""),
            {"0.001": 1, ".5": 500, "1.2300": 1230, "1,000.5 Tons": 1_000_500, "3t": 3000},
            ["0", "0.0004", "1,5", "0,500", "-1", "nan", "1e30", "5 kg"],
        ),
        (
            Span(""),
            {"90s": 90, "30M": 1800, "1.5 hours": 5400, "1w2d": 777_600, "1,000 sec": 1000},
            ["5", "0s", "-1d", "1 month", "1e3s", "99999w", ""],
        ),
        (SKILL, {"AD": "admin", "Gun Combat": "gun_combat"}, ["gun", "", "-", "pilot"]),
        (Several("", SKILL), {"admin, gunn": ["admin", "gunnery"]}, ["admin,", "admin;gunn"]),
        (Pairs("", SKILL, Word("")), {"ad=A B": {"admin": "A B"}}, ["ad", "ad=", "ad=a,admin=b"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_kinds(kind, good, bad):
    assert {text: kind.read(text) for text in good} == good
    for text in bad:
        with pytest.raises(Unreadable):
            kind.read(text)


@pytest.mark.parametrize("typed", ["Barnard's Star", "BARNARDS star", "barn", "barnard\u2019s"])
def test_a_name_in_any_form(game, typed):
    assert game.run(f"system {typed}")["summary"]["name"] == "Barnard's Star"


def test_a_name_that_is_not_enough(game):
    assert game.refused("system alpha")["choices"] == ["Alpha Centauri A", "Alpha Centauri B"]
    assert "Did you mean Barnard's Star?" in game.refused("go bernards star")["message"]


PIECES = st.sampled_from([*command.groups, *"\"'\\=,-", "--", "--where", "--json", "buy", " ", "1"])


@given(st.lists(PIECES | st.text(max_size=4)), st.sampled_from(["", " "]))
def test_any_line_is_a_call_or_a_misuse(pieces, gap):
    try:
        assert parse(gap.join(pieces)).command in command.commands
    except Misuse as error:
        assert error.code


@pytest.mark.parametrize(
    "line",
    [
        "password set two swordfish",
        "password set --swordfish",
        "password set long-enough --yes=swordfish",
        "password swordfish",
        "pass remove swordfish",
        "alias p password swordfish",
    ],
)
def test_no_refusal_says_a_secret_back(game, line):
    assert "swordfish" not in str(game.refused(line))


ASTRONAUT = "\N{WOMAN}\N{EMOJI MODIFIER FITZPATRICK TYPE-4}\N{ZERO WIDTH JOINER}\N{ROCKET}"
WALES = "\N{WAVING BLACK FLAG}\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\N{CANCEL TAG}"
PERSIAN = "\u0633\u062a\u0627\u0631\u0647\N{ZERO WIDTH NON-JOINER}\u067e\u06cc\u0645\u0627"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((n, n) for n in (PERSIAN, "A" + ASTRONAUT * 7, f"Cymru {WALES}", "Pink \U0001fa77")),
        ("La\N{NO-BREAK SPACE}Belle", "La Belle"),
        ("Kes\N{ZERO WIDTH JOINER}trel \N{ZERO WIDTH NON-JOINER}", "Kestrel"),
        ("Kestrel\N{TAG LATIN SMALL LETTER X}", "Kestrel"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_names_as_people_type_them(game, typed, name):
    for line in (f"ship rename {typed}", f'ship rename "{typed}"'):
        assert game.run(line)["ship_name"] == name
    for line in ("status", "ship", "fleet"):
        check_fits(game.reply(line))
    game.run("journal --ship '{}'".format(name.replace("\N{ZERO WIDTH NON-JOINER}", "")))
    assert printable(name) == name


@pytest.mark.parametrize("control", "\x1b\x9b\u061c\u200b\u200e\u200f\u202a\u202e\u2066\ufeff")
def test_controls_and_direction_marks_are_never_text(control):
    assert misuse(f"ship rename {PERSIAN}{control}x").code == "not_text"
    assert printable(PERSIAN + control) == PERSIAN
    with pytest.raises(BadName):
        clean_name(PERSIAN + control)
