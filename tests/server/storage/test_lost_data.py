"""A spoilt folder is refused by `serve`, `backup` and `restore`, and never quietly replaced."""

import shlex
import subprocess
import zipfile

import pytest

from server import serve
from server.errors import BadFile, Failure
from server.storage import backup, disk, paths
from server.storage import folder as folders
from server.storage.folder import open_folder
from server.storage.restore import restore
from sim.core.universe import Rules
from tests.support.folders import FAULTS, FORMATS, LOSSES, files_in, new_folder
from tests.support.live import cepheus


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "Ada's data")


def refusal(function, *arguments):
    with pytest.raises(Failure) as failure:
        function(*arguments)
    return failure.value


def refused_start(folder):
    before = files_in(folder)
    failure = refusal(serve.run, folder, "127.0.0.1:0", None, None)
    assert files_in(folder) == before
    return failure


def back_up(folder, name):
    (file := folder / name).parent.mkdir(exist_ok=True)
    backup.write(folder, file)
    return file


@pytest.mark.parametrize("fault", FAULTS)
def test_backup_and_restore_refuse_the_same_faults_and_name_the_file(folder, tmp_path, fault):
    (name, spoil), file = FAULTS[fault], tmp_path / "b.zip"
    file.write_bytes(b"an earlier backup")
    spoil(folder)
    before = files_in(tmp_path)
    with pytest.raises(BadFile) as bad:
        backup.write(folder, file)
    assert (bad.value.path, files_in(tmp_path)) == (folder / name, before)

    with zipfile.ZipFile(file, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    assert name in refusal(restore, file, tmp_path / "new").message
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("kind", FORMATS)
def test_an_unknown_format_is_refused_in_one_sentence(folder, kind):
    FORMATS[kind](folder)
    (folder / "host_key_rsa").unlink()
    failure = refused_start(folder)
    assert failure.code == ("newer_format" if kind == "later" else "unknown_format")
    assert ". " not in failure.message and "\n" not in failure.message


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_database_is_refused_with_the_newest_backup_that_restores(folder, loss):
    # The oldest by its name is the last to be written, as after copying the folder.
    names = "auto-x-20200102T000000Z", "by hand", "auto-x-20200101T000000Z"
    newer, broken, _ = (back_up(folder, f"backups/{name}.zip") for name in names)
    broken.write_bytes(broken.read_bytes().replace(b"universe.db", b"universe.xx", 1))
    LOSSES[loss](folder)
    assert f"The newest backup is {newer}." in refused_start(folder).message

    before = set(files_in(folder).values())
    restore(newer, folder, replace=True)
    assert before <= set(files_in(folder).values())
    open_folder(folder, 1, None, Rules())


@pytest.mark.parametrize("sign", [paths.MASTER_KEY, paths.LOG, "server.log.1", "backups/b.zip"])
def test_any_one_sign_of_a_universe_prevents_a_new_one(folder, sign):
    back_up(folder, "backups/b.zip")
    for log in (paths.LOG, "server.log.1"):
        (folder / log).write_text('{"level": "info", "message": "started"}\n')
    for name in files_in(folder).keys() - {sign}:
        (folder / name).unlink()
    failure = refused_start(folder)
    assert failure.code == "universe_lost" and "on purpose" in failure.message


def test_another_universes_backup_in_a_shared_folder_is_never_offered(folder, tmp_path):
    settings = '[backups]\nfolder = "../shared"'
    (folder / paths.SETTINGS).write_text(settings)
    ours = back_up(folder, "../shared/ours.zip").resolve()
    (other := tmp_path / "other").mkdir()
    (other / paths.SETTINGS).write_text(settings)
    open_folder(other, 2, None, Rules())
    back_up(other, "../shared/theirs.zip")
    (folder / paths.DATABASE).unlink()
    assert str(ours) in refused_start(folder).message
    ours.unlink()
    assert "No usable backup" in refused_start(folder).message


@pytest.mark.parametrize(
    "step", ["sim.game.migrate", "sim.game._found_universe", "server.storage.folder._settle_key"]
)
def test_a_first_start_that_is_cut_short_starts_next_time(tmp_path, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(step, lambda *_: 1 / 0)
        open_folder(tmp_path, 1, None, Rules())
    open_folder(tmp_path, 1, None, Rules())
    assert set(files_in(tmp_path)) == {paths.DATABASE, paths.MASTER_KEY}


def test_so_does_one_that_wrote_its_master_key_first(folder):
    LOSSES["no tables"](folder)
    (folder / paths.LOG).touch()
    assert folders.examine(folder).blank


def test_a_restore_that_is_cut_short_never_starts_and_can_be_run_again(folder, monkeypatch):
    file, put_in_place = back_up(folder, "backups/b.zip"), disk.put_in_place
    for last in (paths.DATABASE, paths.MASTER_KEY):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):

            def put(draft, path, last=last):
                return 1 / 0 if path.name == last else put_in_place(draft, path)

            patch.setattr(disk, "put_in_place", put)
            restore(file, folder, replace=True)
        refused_start(folder)
    restore(file, folder, replace=True)
    open_folder(folder, 1, None, Rules())


def test_a_live_server_notices_spoilt_files_and_the_printed_command_restores_it(
    new_server, folder, tmp_path
):
    server = new_server("--clock", "manual")
    server.enlist("ada")
    file, theirs = server.data / "Ada's copy.zip", back_up(folder, "../theirs.zip")
    assert server.admin("backup", file)[0] == 0
    assert server.admin("backup", theirs, "--replace")[1]["error"]["code"] == "other_universe"
    good = file.read_bytes()

    for name in (paths.MASTER_KEY, paths.DATABASE):
        (server.data / name).write_bytes(b"")
        for command in (["health", "--check"], ["backup", file, "--replace"]):
            status, answer = server.admin(*command)
            assert status == 1 and str(server.data / name) in answer["error"]["message"]
    assert file.read_bytes() == good
    server.kill()

    serve_it = "serve", "--data", server.data, "--listen", "127.0.0.1:0"
    refused = cepheus(*serve_it)
    (command,) = (line for line in refused.stderr.splitlines() if line.startswith(" "))
    assert refused.returncode == 1 and str(file) in shlex.split(command)
    subprocess.run(command, shell=True, check=True, capture_output=True)
    server.start()
    assert server.run("ada", "status")["phase"] == "docked"

    server.stop()
    (server.data / "host_key_rsa").write_text("")
    refused = cepheus(*serve_it)
    assert refused.returncode == 1 and refused.stderr.count("\n") == 1
    assert "host_key_rsa is damaged" in refused.stderr
