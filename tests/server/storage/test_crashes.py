"""`kill -9` at random moments, under write load."""

from tests.support import killing


def test_no_acknowledged_command_is_lost_or_repeated(new_server):
    assert killing.kill_repeatedly(new_server(*killing.OPTIONS), kills=3) > 0
