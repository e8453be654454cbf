import pytest

from app.features.demo import SUITE
from tests.recordings import make_master


@pytest.fixture(scope="session")
def master(tmp_path_factory):
    """24 seconds of speech, with a picture that tells the time."""
    return make_master(
        SUITE / "shows/morning-radio.opus", 24, tmp_path_factory.mktemp("master") / "master.mov"
    )
