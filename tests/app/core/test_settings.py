import re
from pathlib import Path

from app.core.settings import Settings


def test_every_setting_is_documented():
    manual = (Path(__file__).parents[3] / "docs" / "settings.md").read_text()
    documented = re.findall(r"^\| `CELEBVOICES_(\w+)`", manual, re.MULTILINE)
    assert sorted(name.lower() for name in documented) == sorted(Settings.model_fields)


def test_the_engine_gets_its_options(configure, tmp_path):
    options = configure(models=tmp_path, score_threshold=1.5, threads="").engine_options
    assert (options.models, options.score_threshold, options.threads) == (tmp_path, 1.5, None)
