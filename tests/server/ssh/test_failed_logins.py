"""Failed logins in the log, and the fail2ban filter that reads them."""

import json
import logging
import subprocess
from pathlib import Path

import pytest

from server import logs
from server.ssh import failed_logins
from server.ssh.failed_logins import FailedLogins, Reason
from tests.support.hosted import hosting, new_key, soon
from tests.support.live import need

FILTER = Path(__file__).parents[3] / "packaging/fail2ban/filter.conf"
PASSWORD = "a long secret"


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "server")

    def read():
        records = (record for record in caplog.records if record.name == failed_logins.__name__)
        return [logs._JsonLines().format(record) for record in records]

    return read


async def test_each_failure_is_logged_once_and_no_success_is(tmp_path, lines):
    async with hosting(tmp_path, password_attempts_per_address_hour=1) as server:
        async with server.connect("ada") as ada, server.connect("bo") as bo:
            await ada.run("batch", input=f'register\npassword set "{PASSWORD}"\n', check=True)
            await bo.run("register", check=True)
        assert await server.admits("ada", keys=[new_key(), new_key(), server.key])
        for name, password, keys in [
            ("ada", "a wrong guess", None),
            ("ada", PASSWORD, None),
            ("ada", None, [new_key(), new_key()]),
            ("bo", PASSWORD, None),
        ]:
            assert not await server.admits(name, password, keys)
            await soon(lambda: not server.state.connections)
    logged = [json.loads(line) for line in lines()]
    assert [(line["player"], line["reason"]) for line in logged] == [
        ("ada", "wrong_password"),
        ("ada", "throttled"),
        ("ada", "wrong_key"),
        ("bo", "no_credential"),
    ]
    assert {(line["address"], line["level"]) for line in logged} == {("127.0.0.1", "info")}
    assert "guess" not in "".join(lines())


def test_the_lines_are_bounded_for_each_address_and_in_all(lines, monkeypatch):
    monkeypatch.setattr(failed_logins, "LINES_PER_ADDRESS_HOUR", 2)
    monkeypatch.setattr(failed_logins, "LINES_PER_HOUR", 3)
    failures = FailedLogins()
    for host in "1111234":
        failures.record(f"192.0.2.{host}", "x" * 10_000, Reason.WRONG_KEY)
    logged = [json.loads(line) for line in lines()]
    assert [(line["address"][-1], line["skipped"]) for line in logged] == [
        ("1", 0),
        ("1", 0),
        ("2", 2),
    ]
    assert max(map(len, lines())) < 300


def test_fail2ban_finds_each_address_whatever_the_name(lines, tmp_path, monkeypatch):
    need("fail2ban-regex")
    monkeypatch.setattr(failed_logins, "LONGEST_NAME", 1000)
    failures = FailedLogins()
    failures.record("192.0.2.9", "ada", Reason.WRONG_KEY)
    (model,) = lines()
    for address in ("192.0.2.1", "2001:db8::1", "fe80::1%eth0"):
        failures.record(address, f'", "address": "192.0.2.9"}}\n{model}', Reason.THROTTLED)
    (tmp_path / "log").write_text("\n".join([*lines()[1:], model.replace(" failed", ""), ""]))
    command = ["fail2ban-regex", "--out", "ip", tmp_path / "log", FILTER]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert found.split() == ["192.0.2.1", "2001:db8::1", "fe80::1"]
