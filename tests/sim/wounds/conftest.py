import pytest

from sim.core.dice import Dice


class Scripted(Dice):
    """Shows these faces in turn. A table of 36 takes two of them, as the real dice would."""

    def __init__(self, *faces):
        self.left = list(faces)

    def below(self, bound):
        assert bound in (1, 6, 36)
        if bound == 1:
            return 0
        first = self.left.pop(0) - 1
        return first if bound == 6 else 6 * first + self.left.pop(0) - 1


@pytest.fixture
def showing():
    made = []
    yield lambda *faces: made.append(Scripted(*faces)) or made[-1]
    assert not any(dice.left for dice in made), "not every die was rolled"
