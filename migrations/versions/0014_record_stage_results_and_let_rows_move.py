"""Record what made a stage's results, let the matrices' rows move, and give old speaker models a length."""

from contextlib import suppress
from zipfile import BadZipFile

import numpy as np
import sqlalchemy as sa
from alembic import op

from app.core.storage import stored
from celebvoices.base.files import save_arrays

revision = "0014"
down_revision = "0013"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
ASSUMED_SECONDS = 60.0


def upgrade() -> None:
    op.create_table(
        "stage_results",
        sa.Column("show_id", INT64, sa.ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("stage", sa.Text(), primary_key=True),
        sa.Column("recipe", sa.Text(), nullable=False),
    )
    op.add_column("seen_files", sa.Column("missing_since", sa.DateTime(), nullable=True))
    op.execute("DELETE FROM schedules")  # they are named after modules
    _number_voices()
    _measure_models()


def _number_voices() -> None:
    """A voice's id was one more than the number of its row."""
    for table, column in (
        ("archive", "compactions"),
        ("archive", "last_voice_id"),
        ("analyses", "centre_count"),
    ):
        op.add_column(table, sa.Column(column, INT64, server_default="0", nullable=False))
    op.add_column("analyses", sa.Column("first_voice_id", INT64, nullable=True))
    op.create_index("ix_analyses_first_voice_id", "analyses", ["first_voice_id"])
    op.execute(
        "UPDATE analyses SET centre_count = json_array_length(voices), first_voice_id = first_centre + 1 "
        "WHERE first_centre IS NOT NULL"
    )
    op.execute(
        "UPDATE archive SET last_voice_id = "
        "(SELECT coalesce(max(first_centre + centre_count), 0) FROM analyses)"
    )


def _measure_models() -> None:
    names = "SELECT model_file FROM speakers UNION SELECT former_model_file FROM gallery_changes"
    for name in op.get_bind().scalars(sa.text(names)).all():
        # A lost or damaged one is built again from its samples.
        with suppress(FileNotFoundError, EOFError, BadZipFile):
            if name and name.endswith(".npz"):
                with np.load(stored(name)) as file:
                    if "seconds" not in file:
                        save_arrays(stored(name), seconds=ASSUMED_SECONDS, **file)
