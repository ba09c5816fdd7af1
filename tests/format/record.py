"""Record the pins of a format from the build that released it. See `docs/develop/format.md`."""

import gzip
import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.format import derived, names, pins
from tests.support import format_internals as internals

NAMES = (
    names.codes,
    names.commands,
    names.dice,
    names.enumerations,
    names.ids,
    names.keys,
    names.letters,
    names.migrations,
    names.stored,
)
# Forecasts and advice may improve, so these are only the fields that state what is stored.
FOR_EVERY_CAPTAIN = {
    "status": "ship_name phase peril system destination cash_credits fuel_millitons "
    "unrefined_millitons cargo_millitons passengers tasks belt_stage belt_stage_ends_at hits "
    "work work_ends_at",
    "accounts": "cash_credits restricted_credits reserved_credits principal_credits "
    "deferred_credits arrears_credits pending_credits laid_up",
    "journal --all": "entries",
    "tasks": "tasks",
    "cargo": "lots",
    "crew": "crew",
    "fleet": "ships",
    "plan --steps": "items steps step_ends_at",
    "events --since 0": "events",
    "why": "rolls",
    "mail sent --all": "messages",
    "warrants": "instruments detained_until_at",
}
FOR_ONE = {
    "ada": {
        "systems --all": "systems",
        "plan draft": "items",
        "orders": "orders fallbacks",
        "set": "timezone",
        "signers": "signers",
    },
    "board caller": {"systems --all": "systems", "polities": "polities"},
    "captor": {"prizes": "prizes"},
    "explorer": {"systems --all": "systems", "surveys": "surveys"},
    "fighter": {
        "combat": "turn due_at plating hits ammunition",
        "combat log": "began_at entries",
    },
    "loser": {"loss": "ship_name cause opponent lost_at recovers_at acknowledged"},
    "miner": {"lodes": "lodes"},
    "officer": {"career --all": "career grade commissions history"},
    "admin": {"boards": "boards"},
}
RESENDS = {
    "ada": ["ship rename Second Wind --once new-name"],
    "jumper": ["take Alpha Centauri A --yes --once first-voyage"],
    "writer": ["mail send ada Meet me at Ross 154 --yes --once first-letter"],
}
"""These are lines that `make_universe.py` sent."""
_WORDING = {"text", "message", "explanation"}


def without_wording(value):
    if isinstance(value, dict):
        return {key: without_wording(value[key]) for key in value if key not in _WORDING}
    if isinstance(value, list):
        return [without_wording(item) for item in value]
    return value


def record_shown(game):
    """Return what each command shows to each caller in the saved universe."""
    players = [player["name"] for player in game.run("players", None)["players"]]
    captains = ["board caller" if name.startswith("[") else name for name in players]
    shown = {}
    for who in [*sorted(captains), "admin"]:
        caller, shown[who] = internals.caller_for(game, who), {}
        lines = FOR_ONE.get(who, {}) | (FOR_EVERY_CAPTAIN if who in captains else {})
        for line, fields in lines.items():
            # Some commands do not apply to a lost or laid-up ship.
            if data := game.envelope(line, caller).get("data"):
                shown[who][line] = {name: without_wording(data[name]) for name in fields.split()}
    for letter in game.run("mail sent --all", "writer")["messages"]:
        line = f"export {letter['id']}"
        shown["writer"][line] = game.run(line, "writer")
    return shown


def record_resends(game):
    return {
        who: {line: game.envelope(line, who) for line in lines} for who, lines in RESENDS.items()
    }


def write_lines(path, mapping):
    """Write JSON with one key to a line, so that a diff of it is easy to read."""
    lines = [f"{json.dumps(key)}: {json.dumps(mapping[key])}" for key in sorted(mapping)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(release):
    for collect in NAMES:
        write_lines(release / f"{collect.__name__}.json", collect())
    digests = {}
    for topic, subjects in derived.samples().items():
        fields = sorted({field for rows in subjects.values() for row in rows for field in row})
        assert fields, f"the sample has no {topic}"
        digests[topic] = pins.digests(subjects, fields)
    write_lines(release / "derived.json", digests)
    with tempfile.TemporaryDirectory() as name:
        folder = pins.unpack_universe(release, Path(name))
        with closing(internals.open_saved_game(folder)) as game:
            shown = json.dumps(record_shown(game), indent=1).encode()
            (release / "shown.json.gz").write_bytes(gzip.compress(shown, mtime=0))
            write_lines(release / "resends.json", record_resends(game))


if __name__ == "__main__":
    print(f"Recording the code in {internals.ROOT}")
    record(Path(__file__).with_name(sys.argv[1]))
