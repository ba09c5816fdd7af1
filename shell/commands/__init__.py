"""Every command. Importing a module declares its commands."""

from shell.commands import (  # noqa: F401
    captain,
    charts,
    freight,
    guide,
    happenings,
    logins,
    money,
    operator,
    preferences,
    ship,
    starting,
    status,
    tasks,
    voyage,
    waiting,
)
