"""The demo archive. Its recordings are synthetic, and serve as the tests' fixtures too."""

from pathlib import Path

SUITE = Path(__file__).parent / "suite"
