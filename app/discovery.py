"""Finds the modules and resources that the subjects of the application bring."""

import importlib
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent


def subject_modules(name: str) -> list[ModuleType]:
    """Import `app/SUBJECT/<name>.py` of every subject that has one."""
    subjects = sorted(path.parent.name for path in PACKAGE.glob(f"*/{name}.py"))
    return [importlib.import_module(f"app.{subject}.{name}") for subject in subjects if subject != "cli"]


def resource_folder(name: str) -> Path:
    """`templates`, `static` or `migrations`: inside the package in a wheel, beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name
