import pytest

from wekabridge import read


@pytest.fixture(scope="session")
def flows(samples):
    """Numbers and labels, with a two-valued class; small enough for any learner."""
    return read(samples / "flows.arff").take(range(150))
