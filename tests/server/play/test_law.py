"""Two stories of a warrant, told through the OpenSSH client."""

import json

import pytest

from models.people import people_aboard
from server.storage import paths
from sim.core.units import DAY, HOUR
from sim.ships.catalogue import catalogue_ship
from tests.server.play.test_mail import verify
from tests.support.game import Game, acknowledging
from tests.support.live import need
from tests.support.stranding import put

# In the universe of seed 1, carriers are few between these two, so a ship can beat the mail.
SCENE, HAVEN = "WISE 0855-0714", "Luhman 16 B"


class Player:
    def __init__(self, server, name):
        self.server, self.name = server, name
        self.says("register", "captain create --career privateer --yes")

    def tries(self, *lines):
        result = self.server.ssh(self.name, "batch --json --keep-going", "\n".join(lines))
        return [json.loads(line) for line in result.stdout.splitlines()]

    def says(self, *lines):
        """The data of each."""
        answers = self.tries(*lines)
        assert [answer.get("error") for answer in answers] == [None] * len(lines)
        return [answer["data"] for answer in answers]

    def is_refused(self, *lines):
        return [answer["error"]["code"] for answer in self.tries(*lines)]


def advance(server, to):
    status, answer = server.admin("advance", f"{to - server.now}s")
    assert status == 0, answer
    server.now = to


@pytest.fixture
def quiet(new_server):
    """No chance encounter interrupts the story."""
    server = new_server("--seed", "1", "--clock", "manual", settings="encounters = false")
    server.now = 0
    yield server
    assert server.admin("audit")[0] == 0
    assert server.stop() == 0
    assert server.errors() == ""


def set_the_scene(server, monkeypatch):
    """Ada is at the scene as the liner passes, with the cash that the court will want."""
    assert server.stop() == 0
    monkeypatch.setattr(
        "tests.support.game.MASTER_KEY", (server.data / paths.MASTER_KEY).read_bytes()
    )
    game = Game(server.data / paths.DATABASE)
    game.advance_to(26 * DAY)
    put(game, SCENE)
    game.set_cash(10_000_000)
    engineer = next(p for p in people_aboard(game.ship().id) if "engineer" in p.duties)
    game.do(lambda _: setattr(engineer, "skills", {"engineer_jump": 9}))  # no Jump goes astray
    server.now = game.now
    game.close()
    server.start()


def bounty_for(class_id):
    return catalogue_ship(class_id).spec.price_credits * 75 // 1000


def warnings(voyage):
    return {caution["code"] for caution in voyage["cautions"]}


def row_for(system, reach):
    return next(row for row in reach["systems"] if row["system"] == system)


def test_a_captain_outruns_a_warrant_and_then_its_resolution(quiet, tmp_path, monkeypatch):
    need("ssh-keygen")
    ada = Player(quiet, "ada")
    set_the_scene(quiet, monkeypatch)
    bounty = bounty_for("pavane")

    (raid,) = ada.says("intercept Copper Otter --to attack --yes --ack 1")
    advance(quiet, raid["arrives_at"] + 12 * HOUR)
    ack = acknowledging(*ada.tries(f"go {HAVEN} --preview"))
    served, reach, home, with_bag, _, flight = ada.says(
        "warrants",
        "warrants reach",
        f"go {SCENE} --preview",
        f"go {HAVEN} --preview",
        "mail carry off",
        f"go {HAVEN} --yes{ack}",
    )
    (warrant,) = served["instruments"]
    assert (warrant["amount_credits"], warrant["severity"]) == (bounty, 10)
    assert "wanted_there" in (warnings(home) & warnings(with_bag)) - warnings(flight)
    carrier_docks = row_for(HAVEN, reach)["warrant_at"]

    # She is ahead of it, and the port deals with her as with anyone.
    advance(quiet, carrier_docks - 1)
    status, served, *_ = ada.says("status", "warrants", "fuel buy unrefined", "market search")
    assert (status["system"], status["phase"]) == (HAVEN, "docked")
    assert served["detained_until_at"] is None
    ada.says("work", "take 1 --preview")
    assert ada.is_refused("warrants pay --yes") == ["not_received_here"]

    advance(quiet, carrier_docks)
    assert ada.is_refused(f"go {SCENE} --yes") == ["detained"]
    exported, news, paid, reach = ada.says(
        f"export {warrant['id']}", "news events", "warrants pay --yes", "warrants reach"
    )
    signers = quiet.ssh("ada", "signers --file").stdout
    assert verify(tmp_path, exported, signers).stdout.startswith("Good")
    lenient = exported["document"].replace(str(bounty), "1")
    assert "incorrect signature" in verify(tmp_path, exported, signers, lenient).stderr
    assert "arrest" in [item["kind"] for item in news["items"]]
    assert paid["amount_credits"] == bounty // 2

    # She leaves at once, so the resolution is behind her.
    resolution_docks = row_for(SCENE, reach)["resolution_at"]
    (flight,) = ada.says(f"go {SCENE} --yes")
    assert "wanted_there" in warnings(flight)
    advance(quiet, resolution_docks - 1)
    assert ada.is_refused(f"go {HAVEN} --yes", "warrants pay --yes") == [
        "detained",
        "already_resolved",
    ]
    advance(quiet, resolution_docks)
    _, journal = ada.says(f"go {HAVEN} --preview", "journal --all")
    fines = [entry["amount_credits"] for entry in journal["entries"] if entry["kind"] == "fine"]
    assert fines == [-(bounty // 2)]


def test_a_second_player_hunts_the_captain_and_collects_once(quiet):
    ada, bo = Player(quiet, "ada"), Player(quiet, "bo")
    advance(quiet, 5 * DAY)  # for the merchant to come
    _, status = ada.says("ship rename Vixen", "status")
    hunt = "intercept Vixen --to arrest --yes"
    assert bo.is_refused(hunt) == ["no_warrant"]

    (raid,) = ada.says("intercept Steady Spindle --to demand --yes --ack 1")
    advance(quiet, raid["arrives_at"])
    board, chase = bo.says("wanted", hunt)
    (poster,) = (row for row in board["wanted"] if row["person"] == "ada")
    assert (poster["vessel"], poster["bounty_credits"]) == ("Vixen", bounty_for("alidade"))
    assert bo.says(f"trace {poster['warrant']}")[0]["verifies"]

    advance(quiet, chase["arrives_at"])
    held, _, journal = bo.says("prisoners", "prisoners deliver", "journal --all")
    earned = [entry["amount_credits"] for entry in journal["entries"] if entry["kind"] == "bounty"]
    assert [row["name"] for row in held["prisoners"]] == ["ada"]
    assert earned == [status["cash_credits"] * 2 // 3]
    assert bo.is_refused("prisoners deliver") == ["no_prisoners"]
    assert ada.says("warrants")[0]["detained_until_at"] is not None

    # She serves her time, and is worth nothing to him afterwards.
    advance(quiet, ada.says("warrants")[0]["detained_until_at"])
    assert "ada" not in [row["person"] for row in bo.says("wanted")[0]["wanted"]]
    assert bo.is_refused(hunt) == ["no_warrant"]
