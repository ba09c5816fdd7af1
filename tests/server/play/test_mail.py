"""Sealed letters and signed instruments, from outside the server."""

import base64
import subprocess

from shell.display import Display
from sim.core.units import WEEK
from tests.support.live import Terminal, need
from tests.support.stranding import put, settled_contact

SECRET = "xylophone-quagmire"


def files_holding(folder, text):
    raw = text.encode()
    # Whatever its offset in an encoded field, one of these three is part of it.
    forms = [raw, raw.hex().encode(), *(base64.b64encode(raw[n:])[:-4] for n in range(3))]
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.name for path in files if any(form in path.read_bytes() for form in forms)}


def test_a_letters_text_is_in_no_file(server):
    for name in ("ada", "bo"):
        server.enlist(name)
    server.run("ada", f"mail send bo {SECRET} by one command --yes --once k")
    lines = [
        f"mail send bo {SECRET} by one command --yes --once k",
        f"mail send bo {SECRET} changed --yes --once k",
        f"mail send bo {SECRET} unconfirmed",
        f"mail send nobody {SECRET} --yes",
        f"mail send bo {SECRET} in a batch --yes",
    ]
    server.ssh("ada", "batch --keep-going", "\n".join(lines))
    with Terminal(server.ssh_command("bo"), rows=50) as terminal:
        terminal.asks("> ")
        for line in (
            "mail list",
            "mail read 1",
            f"mail reply 1 {SECRET} at the prompt --yes --once j",
            f"mail s ada {SECRET}",
            f"mial send ada {SECRET}",
            f"mail send ada {SECRET} --wekes 2",
            f"alias psst mail send ada {SECRET}",
            "alias m mail",
            f"m send ada {SECRET} by an alias --yes",
            "system Lalande-in-the-clear",
        ):
            terminal.paste(line + "\r")
        terminal.sees('called "Lalande-in-the-clear"')
        terminal.type("\x04")
        terminal.until(lambda: terminal.process.poll() == 0)

    letters = server.run("ada", "mail list")["messages"]
    bodies = [server.run("ada", f"mail read {each['id']} --once r")["body"] for each in letters]
    assert bodies == [f"{SECRET} by an alias", f"{SECRET} at the prompt"]
    # The search does find what is not secret, and in the write-ahead log.
    assert any(name.endswith("-wal") for name in files_holding(server.data, "in-the-clear"))
    assert files_holding(server.folder, SECRET) == set()
    server.stop()
    assert files_holding(server.folder, SECRET) == set()


def verify(folder, exported, signers, document=None, **changes):
    exported = exported | changes
    (folder / "signers").write_text(signers)
    (folder / "signature").write_text(exported["signature"])
    command = ["ssh-keygen", "-Y", "verify", "-f", "signers", "-s", "signature"]
    command += ["-I", exported["principal"], "-n", exported["namespace"]]
    signed = exported["document"] if document is None else document
    return subprocess.run(command, input=signed, text=True, capture_output=True, cwd=folder)


def test_ssh_keygen_verifies_every_export_against_the_published_signers(game, tmp_path):
    need("ssh-keygen")
    found = settled_contact(game)
    put(game, found.id)
    put(game, "Barnard's Star")
    game.run(f"surveys claim {found.name} --yes")
    game.advance(4 * WEEK)
    signers = "\n".join([*game.screen("signers --file"), ""])
    (certificate,) = game.run("mail list")["messages"]
    claim, story = game.run("mail sent")["messages"][0], game.run("news")["items"][-1]

    for id in (claim["id"], story["id"], f"{certificate['id']} --hop 1", certificate["id"]):
        exported = game.run(f"export {id}")
        assert verify(tmp_path, exported, signers).stdout.startswith("Good"), id
    assert certificate["kind"] == "discovery-certificate" and found.name in exported["document"]
    richer = exported["document"].replace("218000", "918000")
    assert "incorrect signature" in verify(tmp_path, exported, signers, richer).stderr
    other_use = verify(tmp_path, exported, signers, namespace="remittance@cepheus-shell")
    assert "namespace does not match" in other_use.stderr
    assert verify(tmp_path, exported, signers, principal="ada@captain").returncode


def test_the_parts_survive_being_saved_over_ssh(server, tmp_path):
    server.enlist("ada")
    id = server.run("ada", "news")["items"][0]["id"]
    exported = server.run("ada", f"export {id}")
    parts = {
        p: server.ssh("ada", f"export {id} --part {p}").stdout for p in ("document", "signature")
    }
    signers = server.ssh("ada", "signers --file").stdout
    assert verify(tmp_path, exported, signers, **parts).returncode == 0


def test_the_command_to_verify_can_be_copied_from_a_narrow_screen(game):
    game.run("mail send ada A note --yes")
    game.run("mail list")
    shown = "\n".join(game.screen("export 1", display=Display(40)))
    command = shown[shown.index("ssh-keygen") :].replace("\\\n", "")
    assert command == (
        "ssh-keygen -Y verify -f signers -s signature -I ada@captain -n letter@cepheus-shell"
        " < document"
    )
