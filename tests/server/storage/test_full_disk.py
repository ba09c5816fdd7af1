"""A live server whose files the system will not let grow."""

import json
import resource

import pytest

from server.storage import paths
from tests.support.live import eventually

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")


def leave_room(server, size):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def fill(server):
    """Rename until the disk is full, and beyond. Returns the last name acknowledged."""
    leave_room(server, (server.data / f"{paths.DATABASE}-wal").stat().st_size + 100_000)
    lines = "".join(f"ship rename n{n} --once {n:x<90}\nstatus\n" for n in range(300))
    result = server.ssh("ada", "batch --json --keep-going", lines)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.returncode, len(answers)) == (1, 600)
    name = None
    for rename, status in zip(answers[::2], answers[1::2], strict=True):
        if rename["ok"]:
            name = rename["data"]["ship_name"]
        else:
            assert rename["error"]["code"] == "storage_failed"
        assert status["data"]["ship_name"] == name
    leave_room(server, 4096)  # or a smaller write might still fit
    return name


@pytest.fixture
def server(new_server):
    server = new_server("--seed", "1", "--clock", "1000")
    server.enlist("ada")
    return server


def test_a_full_disk_refuses_writes_holds_the_clock_and_recovers(server, tmp_path):
    name = fill(server)
    refused = server.ssh("ada", "ship rename Lost")
    assert refused.returncode == 1 and "disk is full" in refused.stderr
    status, envelope = server.admin("health", "--check")
    assert status == 1 and "changes are refused" in envelope["error"]["message"]
    assert server.admin("backup", tmp_path / "b.zip")[1]["error"]["code"] == "backup_failed"
    assert not list(tmp_path.glob("*.zip")) + list(tmp_path.glob(".cepheus-*"))
    assert server.admin("audit")[0] == 0

    def now():
        return json.loads(server.ssh("ada", "status --json").stdout)["time"]

    stood_at = now()
    assert server.ssh("ada", "events --follow --timeout 2s").returncode == 1
    assert now() <= stood_at + 2000  # the ceiling's lead, which was stored already

    leave_room(server, resource.RLIM_INFINITY)

    assert server.run("ada", "ship rename Again")["old_name"] == name
    assert not server.admin("health")[1]["data"]["server"]["storage_failing"]
    eventually(lambda: now() > stood_at + 2000)
    assert server.admin("audit")[0] == server.stop() == 0
    assert "storage recovered" in server.errors() and "Traceback" not in server.errors()


@pytest.mark.parametrize("clean", [True, False], ids=["stopped", "killed"])
def test_exactly_what_was_acknowledged_outlives_a_full_disk(server, clean):
    name = fill(server)
    assert server.stop() == 0 if clean else server.kill() is None
    server.start()
    assert server.run("ada", "status")["ship_name"] == name
    assert server.admin("audit")[0] == 0
