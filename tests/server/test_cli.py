"""The `cepheus` command: settings, the data folder, and `design`."""

import json
import stat

import pytest

from server import cli
from server.errors import Failure
from server.storage import settings
from tests.support.live import cepheus

DESIGN = {
    "tl": 9,
    "hull_tons": 200,
    "configuration": "streamlined",
    "standard_design": True,
    "jump_drive": "B",
    "maneuver_drive": "B",
    "power_plant": "B",
    "fuel": {"jump_number": 2, "jumps": 1, "power_weeks": 4},
    "computer": "model_2",
    "software": {"jump_control": 2},
    "electronics": "basic_civilian",
    "accommodation": {"stateroom": 6},
    "components": {"fuel_processor": 2},
    "mounts": [
        {"id": "double_turret", "weapons": ["pulse_laser"]},
        {"id": "reserved_fire_control"},
    ],
}


def test_the_template_shows_every_default(tmp_path):
    lines = settings.TEMPLATE.read_text().splitlines()
    live = [line[1:] if line[1:2].isalpha() and line[0] == "#" else line for line in lines]
    (tmp_path / "s").write_text("\ufeff" + "\r\n".join(live))
    assert settings.read_settings(tmp_path / "s") == settings.Settings()
    tables = settings.Settings, settings.Backups, settings.Limits
    keys = {key for table in tables for key in table.__struct_fields__} - {"backups", "limits"}
    assert {line.split()[0] for line in live if " = " in line and line[0] != "#"} == keys


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("clok = 28", "clok"),
        ("clock = -1", "clock"),
        ("clock = true", "clock"),
        ('listen = "2222"', "listen"),
        ('registration = "maybe"', "registration"),
        ("[limits]\nconnections = 0", "limits.connections"),
        ("[backups]\nkeep_latest = 0", "backups.keep_latest"),
        ('[backups]\nfolder = ""', "folder"),
        ('[backups]\nfolder = "~/backups"', "folder"),
    ],
)
def test_a_mistake_in_the_settings_is_named_by_its_key(tmp_path, text, key):
    (tmp_path / "s").write_text(text)
    with pytest.raises(Failure) as failure:
        settings.read_settings(tmp_path / "s")
    assert f"`{key}`" in failure.value.message


def test_settings_are_read_as_people_type_them(tmp_path):
    (tmp_path / "s").write_text('registration = "Invite "\n[limits]\nconnections = "30"')
    read = settings.read_settings(tmp_path / "s")
    assert (read.registration, read.limits.connections) == ("invite", 30)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('registration = "maybe"', "open, invite, closed"),
        ("[limits]\nclock = 28", "above [limits]"),
        ("idle_minutes = 5", "under [limits]"),
        ("[limits]\nevery_hours = 5", "under [backups]"),
    ],
)
def test_a_mistake_in_the_settings_names_its_fix(tmp_path, text, remedy):
    (tmp_path / "s").write_text(text)
    with pytest.raises(Failure) as failure:
        settings.read_settings(tmp_path / "s")
    assert remedy in failure.value.message


def test_a_data_folder_is_private_to_one_server_and_one_master_key(new_server):
    server = new_server("--seed", "1", "--clock", "manual")
    serve = ("serve", "--data", server.data, "--listen", "127.0.0.1:0")
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in server.data.iterdir())
    second = cepheus(*serve)
    assert (second.returncode, "Another server" in second.stderr) == (1, True)
    assert server.admin("advance", "2d")[0] == 0

    banner = server.banner
    server.stop()
    assert server.admin("audit")[1]["error"]["code"] == "not_running"
    assert "not made with seed 2" in cepheus(*serve, "--seed", "2").stderr
    key_file = server.data / "master.key"
    key = key_file.read_bytes()
    key_file.write_bytes(bytes(32))
    assert "not the key" in cepheus(*serve).stderr
    key_file.write_bytes(key)
    server.start()
    assert server.banner == banner
    assert server.admin("audit")[1]["time"] == 2 * 86_400


@pytest.fixture
def design(tmp_path, monkeypatch, capsys):
    """Runs `cepheus design` on some text in this process, for its exit status and envelope."""

    def run(text):
        (tmp_path / "d").write_text(text)
        monkeypatch.setattr("sys.argv", ["cepheus", "design", str(tmp_path / "d"), "--json"])
        return cli.main(), json.loads(capsys.readouterr().out)

    return run


def test_design_works_out_a_file(tmp_path):
    (tmp_path / "d").write_text("\ufeff" + json.dumps(DESIGN, indent=1), newline="\r\n")
    data = json.loads(cepheus("design", tmp_path / "d", "--json").stdout)["data"]
    assert (data["cargo_tons"], data["price_credits"], data["problems"]) == (88, 52_479_000, [])


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        (json.dumps(DESIGN | {"computer": "abacus"}), 1, "unknown_part"),
        (json.dumps(DESIGN | {"armour": 1}), 2, "bad_design"),
        ('{"tl": 15, ' + json.dumps(DESIGN)[1:], 2, "bad_design"),
        (json.dumps(DESIGN | {"components": {"vault": 1, "Vault": 2}}), 2, "bad_design"),
        (json.dumps(DESIGN | {"computer": "\ud800"}), 2, "bad_design"),
        ("[" * 100_000, 2, "bad_design"),
        (" " * 300_000, 1, "too_large"),
    ],
    ids=["part", "key", "twice", "twice within", "surrogate", "nesting", "size"],
)
def test_design_refuses(design, text, status, code):
    exited, envelope = design(text)
    assert (exited, envelope["error"]["code"]) == (status, code)


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_design_ignores_letter_case(design, case):
    data = design(case(json.dumps(DESIGN)).replace("TRUE", "true"))[1]["data"]
    assert (data["price_credits"], data["problems"]) == (52_479_000, [])


def test_an_illegal_design_is_worked_out_with_its_problems(design):
    exited, envelope = design(json.dumps(DESIGN | {"power_plant": "A"}))
    codes = [problem["code"] for problem in envelope["data"]["problems"]]
    assert (exited, codes) == (0, ["power_plant_too_small"])
