"""Drop files and instruments, damaged at random."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from models.legal_orders import LegalOrderKind, instruments_against
from models.mail import Letter
from server.door import dropfiles
from server.door.options import Profile
from server.door.protocol import Call
from server.door.run import visitor_of
from server.errors import Failure
from sim.legal_orders import filing, orders
from tests.support.bbs import FORMATS, write_drop

AWKWARD = b"\r\n", b"\x00", b"\x1a", b"-", b"9" * 19, b"\xef\xbb\xbf", b'"', b"0001-01-01T00:00+23"
EDITS = st.lists(
    st.tuples(
        st.integers(0, 999), st.integers(0, 12), st.binary(max_size=6) | st.sampled_from(AWKWARD)
    ),
    min_size=1,
    max_size=4,
)
sharing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def damaged(data, edits):
    for place, cut, put in edits:
        at = len(data) * place // 1000
        data = data[:at] + put + data[at + cut :]
    return data


@pytest.mark.parametrize("name", FORMATS)
@sharing_fixtures
@given(EDITS)
def test_a_drop_file_is_refused_or_gives_a_call_that_the_gateway_reads(tmp_path, name, edits):
    path = write_drop(tmp_path, name)
    path.write_bytes(damaged(path.read_bytes(), edits))
    with suppress(Failure):
        call = visitor_of(dropfiles.read(path), Profile()).call
        assert msgspec.json.decode(msgspec.json.encode(call), type=Call) == call


@pytest.mark.parametrize("writ", LegalOrderKind)
@pytest.mark.parametrize("part", ["envelope", "signature"])
@sharing_fixtures
@given(EDITS)
def test_a_damaged_instrument_never_verifies(game, writ, part, edits):
    def verdicts(universe):
        ship = game.ship()
        if not instruments_against(ship.captain_id):
            if writ is LegalOrderKind.WARRANT:
                filing.file_warrant(universe, ship, "forgery", 5000, complainant="a test")
            else:
                filing.file_impound(universe, ship, 5000)
        (filed,) = instruments_against(ship.captain_id)
        letter = Letter.get_by_id(filed.letter_id)
        setattr(letter, part, damaged(sound := getattr(letter, part), edits))
        changed, believed = getattr(letter, part) != sound, bool(orders.read(filed))
        setattr(letter, part, sound)
        return changed, believed, bool(orders.read(filed))

    changed, believed, believed_when_sound = game.do(verdicts)
    assume(changed)
    assert (believed, believed_when_sound) == (False, True)
