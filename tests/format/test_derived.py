"""The worlds, markets, news and traffic that follow from a secret are the same as at release."""

import pytest

from tests.format import derived, pins

CASES = [
    pytest.param(topic, released, id=f"format{release.name}-{topic}")
    for release in pins.RELEASES
    for topic, released in pins.read(release, "derived.json").items()
]


@pytest.mark.parametrize(("topic", "released"), CASES)
def test_what_is_derived_is_unchanged(topic, released):
    differences = list(pins.digest_differences(released, derived.samples()[topic]))
    consequence = f"The {topic} of every saved universe will change, past days included."
    assert not differences, pins.explain(consequence, differences)
