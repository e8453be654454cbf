"""Transcribing one show. Each batch is stored as it comes, so that another attempt carries on from there."""

from collections.abc import Sequence

from sqlalchemy import exists, select
from sqlalchemy.orm import Session, joinedload

from app.archive.segments.layout import Span, joined, overlap_ms
from app.archive.shows.files import require_same_media
from app.archive.shows.results import record_results
from app.archive.tables.channels import ChannelWords
from app.archive.tables.shows import Show, StageResult
from app.archive.tables.words import Transcript
from app.archive.words.choice import archive_choice, scope_of
from app.archive.words.reading import WHOLE_SHOW, words_in
from app.archive.words.writing import follow_segments, replace_automatic
from app.core.database import now, transaction
from app.core.errors import Conflict
from app.jobs import Job, Run, Wait
from app.pipeline.playback.copies import copy_path
from app.pipeline.transcription import JOB
from app.pipeline.transcription.loading import load_transcriber
from app.pipeline.transcription.requests import Turn, pending, request_rest, turns_of, unheard
from app.pipeline.writing import locked_archive
from celebvoices.base.arrays import FRAME_MS
from celebvoices.base.messages import Message
from celebvoices.base.recording import Recording, scratch_recording
from celebvoices.media.decode import Audio
from celebvoices.words import METHOD, preparing
lazy from celebvoices.words.passages import Passage, cut_passages
lazy from celebvoices.words.transcriber import Heard


def recipe() -> str:
    return f"{preparing.recipe()} method {METHOD}"


def transcribe_show(run: Run) -> None:
    with locked_archive(run) as (session, _):
        show, transcript, scope = _state(session, run)
        if scope == "all" and not transcript.heard and not transcript.finished_at:
            _copy_from_repeat(session, show, transcript)
        turns, heard = turns_of(session, show.id), transcript.heard
    if wanted := pending(turns, heard, scope):
        _hear(run, show, scope, turns, wanted, heard)
    with locked_archive(run) as (session, _):
        show, transcript, present_scope = _state(session, run)
        transcript.status, transcript.error = "off" if present_scope == "off" else "ready", None
        if present_scope != "off":
            transcript.heard = joined([*transcript.heard, *(turn[:2] for turn in wanted)])
            transcript.is_limited = bool(scope != "all" and pending(turns, transcript.heard, "all"))
            transcript.finished_at = now()
            record_results(session, JOB, recipe(), Show.id == show.id)
            request_rest(session, show, transcript)


def _state(session: Session, run: Run) -> tuple[Show, Transcript, ChannelWords]:
    """Deleting a show cancels its job, so both rows are there."""
    show, transcript = (
        session.get_one(Show, run.subject_id, options=[joinedload(Show.analysis)]),
        session.get_one(Transcript, run.subject_id),
    )
    follow_segments(session, show, transcript)
    return show, transcript, scope_of(show, archive_choice(session))


def _copy_from_repeat(session: Session, show: Show, transcript: Transcript) -> None:
    twins = select(Transcript).join(Show).where(Show.sha256 == show.sha256, Show.id != show.id)
    current = select(StageResult.show_id).filter_by(stage=JOB, recipe=recipe())
    twins = twins.where(Transcript.status == "ready", Transcript.track == transcript.track)
    if twin := session.scalar(twins.where(current.where(StageResult.show_id == Show.id).exists()).limit(1)):
        words = [word for _, own in words_in(session, twin.show_id, WHOLE_SHOW) for word in own]
        replace_automatic(session, show, [WHOLE_SHOW], words)
        transcript.heard, transcript.unclear, transcript.unclear_ms = (
            twin.heard,
            twin.unclear,
            twin.unclear_ms,
        )


def _hear(
    run: Run, show: Show, scope: ChannelWords, turns: list[Turn], wanted: list[Turn], heard: list[list[int]]
) -> None:
    audio = _sound_of(run, show)
    transcriber = load_transcriber(lambda share: run.progress())
    with locked_archive(run) as (session, _):
        _state(session, run)[1].status = "transcribing"
    with scratch_recording() as recording:
        for block in audio:
            recording.append(block)
            run.progress()
        groups = _passages(recording, turns, wanted, heard)
        done = sum(end - start for start, end in heard)
        total = done + sum(passage.frames for group in groups for passage in group) * FRAME_MS
        run.progress(done / max(total, 1))
        for batch in transcriber.transcribe(recording, *groups):
            with locked_archive(run) as (session, _):
                show, transcript, present_scope = _state(session, run)
                if present_scope == "off":
                    return
                _store(session, show, transcript, batch)
            done += sum(each.end_ms - each.start_ms for each in batch)
            run.progress(done / total)
            if done < total and (present_scope != scope or _is_outranked(run)):
                raise Wait(Message("after_more_urgent"), 0)


def _sound_of(run: Run, show: Show) -> Audio:
    """An original that was imported in place may be gone by now. The playback copy has the same clock."""
    assert show.analysis
    try:
        source = require_same_media(show, run.progress)
        return Audio(source, show.analysis.track, surveying=lambda seconds: run.progress())
    except Conflict:
        if (copy := copy_path(show)) and copy.exists():
            return Audio(copy)
        raise


def _passages(
    recording: Recording, turns: list[Turn], wanted: list[Turn], heard: list[list[int]]
) -> tuple[list[Passage], list[Passage]]:
    """Named speakers' and then the others'. All turns are cut, so that every attempt cuts alike."""
    named, others = list[Passage](), list[Passage]()
    for passage in cut_passages([Passage.of(*turn[:3]) for turn in turns], recording.read, recording.frames):
        span = passage.start * FRAME_MS, passage.end * FRAME_MS
        left = unheard(span, heard)
        near = (turn for turn in wanted if turn.start_ms < span[1] and turn.end_ms > span[0])
        if own := [turn for turn in near if _needs(turn, left)]:
            (named if any(turn.is_named for turn in own) else others).append(passage)
    return named, others


def _needs(turn: Turn, left: list[Span]) -> bool:
    """More than a margin of the turn is in what is left of the passage."""
    shared_ms = sum(overlap_ms(turn[:2], span) for span in left)
    return shared_ms >= min(500, (turn.end_ms - turn.start_ms) / 2)


def _store(session: Session, show: Show, transcript: Transcript, batch: Sequence[Heard]) -> None:
    new = [(left, each.is_unclear) for each in batch for left in unheard(each[:2], transcript.heard)]
    spans = [span for span, _ in new]
    replace_automatic(session, show, spans, [word for each in batch for word in each.words])
    still = [left for start, end in transcript.unclear for left in unheard((start, end), spans)]
    transcript.unclear = joined([*still, *(span for span, is_unclear in new if is_unclear)])
    transcript.unclear_ms = sum(end - start for start, end in transcript.unclear)
    transcript.heard = joined([*transcript.heard, *spans])


def _is_outranked(run: Run) -> bool:
    """A long old show gives way to today's."""
    waiting = (Job.kind == JOB, Job.status == "queued", Job.priority < run.priority, Job.due_at <= now())
    with transaction() as session:
        return bool(session.scalar(select(exists().where(*waiting, Job.subject_id != run.subject_id))))
