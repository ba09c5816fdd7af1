import pytest

from models.people import Person, ServiceTerms


@pytest.fixture
def someone():
    """Return a maker of people who are in no database: STR 6, DEX 10, END 8, EDU 9, on duty."""

    def make(**fields):
        usual = {
            "name": "Bo",
            "duties": ("pilot",),
            "strength": 1,
            "complement": 1,
            "characteristics": {"STR": 6, "DEX": 10, "END": 8, "INT": 7, "EDU": 9, "CHA": 7},
            "skills": {"pilot_spacecraft": 2},
            "terms": ServiceTerms.SALARIED,
            "morale": 70,
            "loyalty": 50,
        }
        return Person(**usual | fields)

    return make
