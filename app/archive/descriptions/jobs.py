from app.jobs import periodic
lazy from app.archive.descriptions.compaction import compact
lazy from app.archive.descriptions.matrices import CENTRES, EVIDENCE


@periodic(3600)
def compact_matrices() -> None:
    compact(EVIDENCE)
    compact(CENTRES)
