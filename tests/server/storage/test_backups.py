"""Backups, restoring them, and the one made before a migration."""

import json
import random
import shutil
import stat
import subprocess
import zipfile

import pytest

from models import database, schema
from server.errors import Failure
from server.storage import backup, paths
from server.storage.folder import open_folder
from server.storage.restore import restore
from sim.core.universe import Rules
from tests.support.live import Server, cepheus, eventually

WRITERS = ("cy", "di")
SECRET = "Meet me behind Ross 154"


def renamed(server, name):
    return int(server.run(name, "status")["ship_name"][1:])


def test_a_backup_under_load_restores_passes_audit_and_opens_sealed_mail(new_server, tmp_path):
    # At this rate the writers' voyages, with their pay and mail, go on during the backup.
    server = new_server("--seed", "1", "--clock", "50000")
    for name in ("ada", "bo", *WRITERS):
        server.enlist(name)
    server.run("ada", f"mail send bo {SECRET} --yes")
    script = tmp_path / "load"
    script.write_text("work\ntake 1 --yes\n" + "".join(f"ship rename n{n}\n" for n in range(10**6)))
    writers = []
    try:
        for name in WRITERS:
            server.run(name, "ship rename n-1")
            with script.open() as lines:
                command = [*server.ssh_command(name, "-T"), "batch --keep-going"]
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                writers.append(subprocess.Popen(command, stdin=lines, **quiet))
        eventually(lambda: all(renamed(server, name) > 0 for name in WRITERS))
        before = {name: renamed(server, name) for name in WRITERS}
        made = cepheus("admin", "--data", server.data, "backup", "Ada's copy.zip", cwd=tmp_path)
        after = {name: renamed(server, name) for name in WRITERS}
        assert [writer.poll() for writer in writers] == [None, None]
    finally:
        for writer in writers:
            writer.kill()
            writer.wait()
    file = tmp_path / "Ada's copy.zip"
    assert made.returncode == 0, made
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert SECRET.encode() not in zipfile.ZipFile(file).read(paths.DATABASE)
    assert server.admin("log")[1]["data"]["actions"][-1]["note"] == str(file)
    host_keys = server.banner.splitlines()[1:3]
    assert (server.stop(), server.errors()) == (0, "")
    shutil.rmtree(server.data)

    restored = cepheus("restore", file, "--data", server.data, "--json")

    assert "settings.toml" in json.loads(restored.stdout)["data"]["files"]
    assert not any(path.stat().st_mode & 0o077 for path in (server.data, *server.data.iterdir()))
    server.start()
    assert server.banner.splitlines()[1:3] == host_keys
    assert server.admin("audit")[1]["data"] == {"captains": 4, "faults": []}
    assert all(before[name] <= renamed(server, name) <= after[name] for name in WRITERS)
    (letter,) = server.run("bo", "mail list --where sender=ada")["messages"]
    assert server.run("bo", f"mail read {letter['id']}")["body"] == SECRET


def test_a_backup_overwrites_nothing_unasked(server: Server, tmp_path):
    def code(file, *options):
        return server.admin("backup", file, *options)[1].get("error", {}).get("code")

    file, empty = tmp_path / "b.zip", tmp_path / "empty"
    empty.touch()
    assert code(file, "--preview") is None and not file.exists()
    assert [code(file), code(file), code(file, "--replace")] == [None, "file_exists", None]
    assert code(empty) is None and backup.is_backup(empty)
    for precious in (server.data / paths.MASTER_KEY, server.data / paths.LOCK, tmp_path):
        assert code(precious, "--replace") == "not_a_backup"
    assert code(tmp_path / "nowhere/b.zip") == code(file / "b.zip") == "backup_failed"
    assert not list(tmp_path.glob(".cepheus-*"))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "old").mkdir()
    open_folder(folder, 1, None, Rules())
    return folder


def refusal(file, target):
    with pytest.raises(Failure) as failure:
        restore(file, target)
    return failure.value.code


def test_a_damaged_backup_restores_whole_or_not_at_all(folder, tmp_path):
    file, target, chance = tmp_path / "b.zip", tmp_path / "new", random.Random(1)
    backup.write(folder, file)
    good = file.read_bytes()
    for cut in (0, 10, len(good) // 2, len(good) - 1):
        file.write_bytes(good[:cut])
        assert (refusal(file, target), target.exists()) == ("bad_backup", False)
    # One offset in the last record, which sends zipfile to before the start of the file.
    file.write_bytes(good[:-3] + b"\x40" + good[-2:])
    assert refusal(file, target) == "bad_backup"
    # The archive's own tables are at its two ends.
    for place in [*chance.sample(range(-200, 100), 60), *chance.sample(range(len(good)), 10)]:
        damaged = bytearray(good)
        damaged[place] ^= 1 << chance.randrange(8)
        file.write_bytes(damaged)
        try:
            restore(file, target)
        except Failure as failure:
            assert (failure.code, target.exists()) == ("bad_backup", False), failure
        else:
            open_folder(target, 1, None, Rules())
            shutil.rmtree(target)


def test_restore_refuses_a_used_folder_and_ignores_strays(folder, tmp_path):
    file, target = tmp_path / "b.zip", tmp_path / "new"
    backup.write(folder, file)
    assert refusal(file, folder) == "not_empty"
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("../stray", "")
    assert restore(file, target).names == sorted(path.name for path in target.iterdir())
    assert not list(tmp_path.rglob("stray"))


@pytest.fixture
def upgrade(folder, tmp_path, monkeypatch):
    """Installs a later version, whose one new migration has this body."""

    def install(body):
        later = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (later / "9000_later.py").write_text(f"def up(migrator, db):\n    {body}\n")
        monkeypatch.setattr(schema, "MIGRATIONS", later)

    return install


def tables(folder):
    database.use_file(folder / paths.DATABASE)
    with database.connected():
        return database.database.get_tables()


def test_a_migration_is_preceded_by_a_backup_that_the_old_version_opens(
    folder, upgrade, tmp_path, monkeypatch
):
    open_folder(folder, 1, None, Rules())
    assert not (folder / paths.BACKUPS).exists()
    upgrade("db.execute_sql('CREATE TABLE later (id)')")
    open_folder(folder, 1, None, Rules())
    assert "later" in tables(folder)
    backup.write(folder, tmp_path / "later.zip")

    monkeypatch.undo()

    with pytest.raises(Failure, match="later version"):
        open_folder(folder, 1, None, Rules())
    assert refusal(tmp_path / "later.zip", tmp_path / "new") == "newer_format"
    restore(folder / paths.BACKUPS / "before-9000_later.zip", tmp_path / "new")
    open_folder(tmp_path / "new", 1, None, Rules())
    assert "later" not in tables(tmp_path / "new")


def test_nothing_migrates_without_its_backup(folder, upgrade):
    upgrade("db.execute_sql('CREATE TABLE later (id)')")
    (folder / paths.BACKUPS).write_text("in the way")
    with pytest.raises(Failure, match="unchanged"):
        open_folder(folder, 1, None, Rules())
    assert "later" not in tables(folder)
