"""The operator's manual says what the code does."""

import json
import pkgutil
import re
from pathlib import Path

import msgspec
import pytest

from server.storage import paths
from server.storage.settings import Settings
from shell.syntax.declaration import operator_command

MANUAL = (Path(__file__).parents[2] / "docs/run/operating.md").read_text(encoding="utf-8")
ROWS = dict(re.findall(r"^\| (.+?) \| (.+?) \|", MANUAL, re.MULTILINE))
LIMITS = {
    "Keys and passwords tried": "server.ssh.connection:LOGIN_TRIES",
    "Silence before": "server.ssh.connection:KEEPALIVE_SECONDS",
    "Addresses that": "server.ssh.throttle:MOST_ADDRESSES",
    "Characters in a line": "shell.syntax.parser:MAX_LINE",
    "Characters read ahead": "shell.session.lines:MAX_BACKLOG",
    "Characters typed ahead": "shell.console.keyboard:PAUSE_ABOVE_CHARACTERS",
    "SSH input window": "server.ssh.connection:INPUT_WINDOW",
    "Lines of a batch": "shell.session.batch:SLICE",
    "Output queued": "server.ssh.channel:MAX_OUTPUT_BACKLOG",
    "Lines of notices": "shell.console.screen:MAX_NOTICE_LINES",
    "Terminal columns": "shell.console.detect:MIN_COLUMNS,MAX_COLUMNS",
    "Terminal rows": "shell.console.detect:MIN_ROWS,MAX_ROWS",
    "Completions": "shell.syntax.completion:MOST_CANDIDATES",
    "Characters in a player's name": "sim.players.logins:MAX_PLAYER_NAME",
    "Characters in the name of": "sim.core.names:MAX_NAME_LENGTH",
    "Characters in a password": "keys.passwords:SHORTEST,LONGEST",
    "A player's keys": "sim.players.logins:MAX_CREDENTIALS",
    "Characters in a key's label": "shell.arguments.credentials:MAX_LABEL",
    "A player's aliases": "shell.commands.player.preferences:MAX_ALIASES",
    "Characters that an alias": "shell.commands.player.preferences:MAX_EXPANSION",
    "Stored lines": "sim.players.history:MOST_LINES",
    "Characters in a stored line": "sim.players.history:LONGEST_LINE",
    "A player's `--once` keys": "sim.players.retries:MOST_KEYS",
    "A duration": "shell.syntax.kinds:LONGEST_SPAN",
    "Events in": "shell.commands.events.events:EVENTS_PAGE",
    "Rows of a long list": "shell.syntax.declaration:PART_ROWS",
    "Tests in one": "shell.syntax.kinds:MOST_TESTS",
    "Rows of a list of mail": "shell.commands.mail.mail:MOST_NUMBERED",
    "Faults in one": "shell.commands.admin.operator:MOST_FAULTS",
    "Stored `--once` answers": "sim.players.retries:MOST_ANSWER_BYTES",
    "Bytes in a `--once` answer": "sim.players.retries:SHORT_ANSWER_BYTES",
    "Rows that one player's": "sim.players.allowance:MOST_AT_ONCE_BYTES",
    "What comes back": "sim.players.allowance:DAILY_BYTES",
    "Letters that": "sim.mail.letters:MOST_A_DAY",
    "Transmissions that": "sim.flight_plans.radio:MOST_AN_HOUR",
    "A captain's ships": "sim.estate.fleet:MOST_SHIPS",
    "A captain's people": "sim.crew.roster:MOST_PEOPLE",
    "Characters in a notice": "sim.players.moderation:LONGEST_TEXT",
    "Size of `server.log`": "server.logs:LOG_BYTES",
}
UNITS = {"": 1, "KiB": 1024, "MiB": 1024**2, "years": 365 * 86_400}


@pytest.mark.parametrize("title", LIMITS)
def test_a_limit_is_the_codes(title):
    (cell,) = (cell for name, cell in ROWS.items() if name.startswith(title))
    figures = re.findall(r"(\d+) ?(KiB|MiB|years)?", cell.replace(",", ""))
    module, names = LIMITS[title].split(":")
    assert [int(number) * UNITS[unit] for number, unit in figures] == [
        pkgutil.resolve_name(f"{module}:{name}") for name in names.split(",")
    ]


def test_every_setting_is_given_with_its_default():
    defaults = msgspec.to_builtins(Settings())
    defaults |= defaults.pop("limits") | defaults.pop("backups")
    assert {key: json.loads(ROWS[f"`{key}`"].strip("`")) for key in defaults} == defaults


def test_every_admin_command_and_file_is_listed():
    files = [name for constant, name in vars(paths).items() if constant.isupper()]
    listed = {title.strip("`").split()[0] for title in ROWS}
    assert {*operator_command.groups, *files} <= listed
