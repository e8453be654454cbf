from app.jobs import Run, handler, on_start


@handler("match", queue="matching", title="Match the archive", retry_seconds=(5, 60, 600))
def match(run: Run) -> None:
    from app.matching.sweep import match_archive

    match_archive(run)


@on_start("matching")
def warm_up() -> None:
    from app.matching.gallery import load_roster

    load_roster()
