"""Who gets in, and as whom."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import asyncssh
import pytest

from sim.players.logins import MAX_CREDENTIALS
from tests.support.clients import Connection, execute, new_name, openssh, public_key
from tests.support.hosted import ask, hosting, new_key
from tests.support.live import eventually, serving

PASSWORD, ANOTHER = "a long secret", "another secret"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


@pytest.fixture
def name():
    return new_name()


@pytest.fixture
def player(server, name):
    with Connection(server, name) as connection:
        yield connection.enlist()


def admits(server, name, **credential):
    with Connection(server) as connection:
        return connection.log_in(name, **credential)


def add_key(player, label, options=""):
    algorithm, encoded, *_ = public_key(player.server, label).split()
    return player.run(f"keys add {algorithm} {encoded} {label} {options}")["key"]


def fingerprint(server, key):
    return execute(["ssh-keygen", "-l", "-f", server.key(key)]).stdout.decode().split()[1]


def test_each_of_several_keys_logs_in_and_no_other(server, name, player):
    for label in ("laptop", "phone"):
        assert add_key(player, label)["fingerprint"] == fingerprint(server, label)
        with Connection(server, name, key=label) as other:
            assert [key["label"] for key in other.run("keys")["keys"] if key["in_use"]] == [label]
    assert player.refusal(f"keys add {public_key(server, 'phone')}") == "credential_exists"
    assert not admits(server, name, key="stranger")
    assert not admits(server, name, password=PASSWORD)


@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_other_kinds_of_key(server, name, player, kind):
    path = server.folder / f"key-{kind}"
    execute(["ssh-keygen", "-t", kind, "-N", "", "-f", path], check=True)
    add_key(player, kind)
    assert server.ssh(name, "status", key=kind).returncode == 0


def test_a_key_that_could_never_log_in_is_not_added(server, player):
    key = new_key()
    for unusable in (
        key.generate_user_certificate(key, "ada").export_certificate(),
        asyncssh.generate_private_key("ssh-dss").export_public_key(),
    ):
        assert player.refusal(f"keys add {unusable.decode().strip()}") == "bad_value"


async def test_the_right_key_may_be_the_last_that_an_agent_offers(tmp_path):
    async with hosting(tmp_path) as server:
        async with server.connect("ada") as ada:
            await ada.run("register", check=True)
        others = [new_key() for _ in range(MAX_CREDENTIALS)]
        assert await server.admits("ada", keys=[*others, server.key])


def test_keys_are_limited(player):
    lines = [f"keys add {new_key().export_public_key().decode()}" for _ in range(MAX_CREDENTIALS)]
    batch = player.start("batch --json")
    batch.sendall("".join(lines))
    error = json.loads(batch.makefile().readlines()[-1])["error"]
    assert (error["code"], error["line"]) == ("too_many_credentials", MAX_CREDENTIALS)


@pytest.mark.parametrize("then", ["key", "password"])
def test_register_binds_only_the_credential_that_completed_the_login(server, name, then):
    # With only its public half at hand, OpenSSH offers a key, and moves on once it is accepted.
    offered = server.folder / "offered.pub"
    offered.write_text(public_key(server, "borrowed"))
    offered.chmod(0o600)
    command = openssh(server, name, "-v", "-i", str(offered))
    if then == "password":
        asker = server.folder / "askpass"
        asker.write_text(f"#!/bin/sh\necho {PASSWORD}\n")
        asker.chmod(0o700)
        command = openssh(server, name, "-v", "-o", "BatchMode=no")
        command[command.index("-i") + 1] = str(offered)
        command = ["env", f"SSH_ASKPASS={asker}", "SSH_ASKPASS_REQUIRE=force", *command]
    result = execute([*command, "register --json"])
    assert f"Server accepts key: {offered}".encode() in result.stderr
    bound = json.loads(result.stdout)["data"]
    assert bound["credential"] == then
    assert bound["fingerprint"] == (fingerprint(server, name) if then == "key" else None)
    assert not admits(server, name, key="borrowed")
    assert admits(server, name) == (then == "key")
    assert admits(server, name, password=PASSWORD) == (then == "password")


def test_names_ignore_case(server, name):
    with Connection(server, name.title(), key=name) as connection:
        connection.run("register")
    assert not admits(server, name.upper(), key="stranger")
    with Connection(server, name.upper(), key=name) as connection:
        error = connection.ask("register")["error"]
    assert (error["code"], error["name"]) == ("already_registered", name.title())


@pytest.mark.parametrize("bad", ["[BBS]ada", "a" * 31, "two words", "-ada", "adé"])
def test_names_that_cannot_be_registered(server, bad):
    with Connection(server, bad, key="stranger") as guest:
        assert guest.refusal("register") == "bad_player_name"


def test_one_of_two_racing_guests_gets_the_name(server, name):
    with (
        Connection(server, name, key="first") as first,
        Connection(server, name.upper(), key="second") as second,
        ThreadPoolExecutor() as pool,
    ):
        guests = {"first": first, "second": second}
        replies = pool.map(lambda guest: guest.ask("register"), guests.values())
        codes = [reply.get("error", {}).get("code") for reply in replies]
        assert set(codes) == {None, "name_taken"}
        winner, loser = ("first", "second") if codes[0] is None else ("second", "first")
        guests[winner].run("captain create --yes")
        assert guests[loser].refusal("status") == "not_registered"
    assert (admits(server, name, key=winner), admits(server, name, key=loser)) == (True, False)


def test_a_read_only_key_looks_and_previews_but_changes_nothing(server, name, player):
    add_key(player, "script", "--read-only")
    player.run("work")
    views = ("status", "keys", "set", "journal --all")
    before = [player.run(view) for view in views]
    with Connection(server, name, key="script") as script:
        assert script.run("status") == before[0]
        assert script.ask("take 1 --preview")["preview"]
        for line in (
            "ship rename Heron",
            "ship rename Heron --once k",
            "take 1 --yes",
            "set pager off",
            f"keys add {public_key(server, 'stranger')}",
            "keys remove script --yes",
            f'password set "{PASSWORD}"',
            "alias s status",
        ):
            assert script.refusal(line) == "read_only", line
    assert [player.run(view) for view in views] == before


def test_a_removed_key_stops_working_even_where_it_is_logged_in(server, name, player):
    add_key(player, "lost")
    with Connection(server, name, key="lost") as lost:
        terminal, waiting = lost.shell(), lost.start("wait 1d --json")
        terminal.asks("Kestrel> ")
        player.run("keys remove lost --yes")
        assert json.loads(waiting.makefile().readline())["error"]["code"] == "not_registered"
        terminal.enter("ship rename Heron", "guest> ")
        assert lost.refusal("register") == "name_taken"
    assert not admits(server, name, key="lost")
    assert player.run("status")["ship_name"] == "Kestrel"


def test_the_last_full_credential_cannot_be_removed(server, name, player):
    add_key(player, "script", "--read-only")
    removal = f"keys remove {fingerprint(server, name)} --yes"
    assert player.refusal(removal) == "last_credential"
    player.run(f'password set "{PASSWORD}"')
    player.run(removal)
    with Connection(server, name, password=PASSWORD) as connection:
        assert connection.refusal("password remove --yes") == "last_credential"


def test_changing_and_removing_a_password(server, name, player):
    player.run(f'password set "{PASSWORD}"')
    with Connection(server, name, password=PASSWORD) as old:
        old.run(f'password set "{ANOTHER}"')
        assert old.ask("status")["ok"]
        assert not admits(server, name, password=PASSWORD)
        assert admits(server, name, password=ANOTHER)
        player.run(f'password set "{PASSWORD}"')
        eventually(lambda: not old.transport.is_active())
    player.run("password remove --yes")
    assert not admits(server, name, password=PASSWORD)


def test_a_new_password_ends_the_other_connections_that_used_the_old_one(server, name, player):
    player.run(f'password set "{PASSWORD}"')
    with (
        Connection(server, name, password=PASSWORD) as changer,
        Connection(server, name.upper(), password=PASSWORD) as other,
        Connection(server, new_name(), password=PASSWORD) as stranger,
        Connection(server) as unfinished,
    ):
        assert not unfinished.log_in(name, password="a wrong guess")
        changer.run(f'password set "{ANOTHER}" --preview')
        assert changer.refusal(f'password set "{ANOTHER}" --revision 0') == "stale"
        waiting = other.start("wait 1d")
        other.run("status")

        changer.run(f'password set "{ANOTHER}"')
        assert waiting.recv_stderr(100) == b"The password has changed.\n"
        assert waiting.recv_exit_status() == 255
        eventually(lambda: not other.transport.is_active())
        assert not unfinished.log_in(name, password=PASSWORD)
        assert all(each.ask("help")["ok"] for each in (changer, player, stranger))
        changer.run("status")


def test_a_guests_short_password_is_not_kept(server, name):
    with Connection(server, name, password="short") as guest:
        assert guest.refusal("register") == "password_too_short"


@pytest.mark.parametrize(
    ("password", "usable"),
    [
        ("cafe\N{COMBINING ACUTE ACCENT} au lait", True),
        ("\N{HEBREW LETTER ALEF}" * 8, True),
        ("x" * 200, True),
        ("\N{LATIN SMALL LIGATURE FFI}" * 100, False),
        ("\N{HEBREW LETTER ALEF}" * 8 + "x", False),
        ("to the stars \N{ROCKET}", False),
        ("x" * 201, False),
        ("x" * 7, False),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_password_is_set_only_if_ssh_can_carry_it(server, name, player, password, usable):
    reply = player.ask(f'password set "{password}"')
    assert reply.get("error", {}).get("code") == (None if usable else "bad_value")
    assert not usable or admits(server, name, password=password)


def test_no_password_is_shown_stored_or_logged_in_clear(server, name):
    secret = "swordfish"
    with Connection(server, name, password=f"{secret}-login") as connection:
        connection.enlist()
        replies = [
            connection.ask(f"password set {secret}-{rest}")
            for rest in ("once --once k", "preview --preview", "x" * 300)
        ]
        terminal = connection.shell()
        terminal.asks("Kestrel> ")
        for line in ("password set", "pasword set", "password set two words:"):
            terminal.enter(f"{line} {secret}-typed")
        terminal.enter("ship rename Remembered")
        terminal.enter("password set", "New password: ")
        mark = len(terminal.raw)
        terminal.type(f"{secret}-unseen\r")
        terminal.asks("Once more: ")
        terminal.type(f"{secret}-unseen\r")
        terminal.sees("Your password is set.")
        assert terminal.finish() == 0
        connection.run("status")  # after the history is stored
    assert not admits(server, name, password=f"{secret}-wrong")
    assert admits(server, name, password=f"{secret}-unseen")
    assert secret.encode() not in terminal.raw[mark:]
    assert secret not in json.dumps(replies)
    stored = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
    assert b"$argon2id$" in stored
    assert b"ship rename Remembered" in stored
    assert secret.encode() not in stored + server.errors().encode()


def test_invitations_then_closed_registration(new_server):
    server = new_server("--clock", "manual", settings='registration = "invite"')
    codes = [server.admin("invite")[1]["data"]["code"] for _ in range(2)]
    with Connection(server, "ada") as ada, Connection(server, "bob") as bob:
        assert ada.refusal("register") == ada.refusal("register guess") == "invitation_needed"
        assert ada.ask(f"register {codes[0]} --preview")["preview"]
        ada.run(f"register {codes[0].upper()}")
        assert bob.refusal(f"register {codes[0]}") == "invitation_needed"

    assert server.stop() == 0
    (server.data / "settings.toml").write_text('registration = "closed"')
    server.start()
    with Connection(server, "ada") as ada, Connection(server, "bob") as bob:
        assert bob.refusal(f"register {codes[1]}") == "registration_closed"
        assert ada.ask("captain create --yes")["ok"]


async def test_no_forwarding_sftp_or_agent(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("s")  # a socket's path must be short
    async with hosting(tmp_path) as server, server.connect("ada") as ada:
        await ada.run("register", check=True)
        with pytest.raises(asyncssh.ChannelOpenError, match="refused"):
            await ada.open_connection("127.0.0.1", server.port)
        with (
            socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as target,
            pytest.raises(asyncssh.ChannelOpenError, match="refused"),
        ):
            await ada.open_unix_connection(target.getsockname())
        with pytest.raises(asyncssh.ChannelListenError):
            await ada.start_server(print, "127.0.0.1", 0)
        with pytest.raises(asyncssh.ChannelListenError):
            await ada.start_unix_server(print, str(tmp_path / "listener"))
        with pytest.raises(asyncssh.ChannelOpenError, match="request failed"):
            await ada.start_sftp_client()
        assert (await ask(ada, "scp -t ."))["error"]["code"] == "unknown_command"
        # The client would ask for no reply to this one.
        batch = await ada.create_process("batch")
        assert not await batch.channel._make_request(b"auth-agent-req@openssh.com")


def test_failed_and_unfinished_logins_lock_nobody_out(server, name, player):
    player.run(f'password set "{PASSWORD}"')
    with Connection(server) as forgetful:
        assert not any(forgetful.log_in(name, password=ANOTHER) for _ in range(5))
    idle = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(120)]
    try:
        assert admits(server, name)
        assert admits(server, name, password=PASSWORD)
        assert player.ask("status")["ok"]
    finally:
        for each in idle:
            each.close()
