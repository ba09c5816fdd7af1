"""What `status` warns of."""


def alerts(game):
    return [alert["code"] for alert in game.run("status")["alerts"]]


def test_status_names_the_cure_for_any_damage(game):
    assert alerts(game) == []
    game.set_ship(hits={"hold": 2, "sensors": 3})
    assert alerts(game) == ["needs_repair", "needs_replacing"]
    screen = "\n".join(game.screen("status"))
    assert ": repair" in screen and ": replace sensors" in screen

    game.run("repair")
    assert alerts(game) == []
    game.run("yard cancel --yes")
    game.set_ship(hits={"hold": 1})
    game.run("go Alpha Centauri A --yes")
    assert alerts(game) == ["repair_once_stopped"]
