import threading

from lexprism.errors import emit_warning
from lexprism.progress import track_progress
from lexprism.web.jobs import JobRunner


def test_concurrent_jobs_collect_separate_notices():
    runner, barrier = JobRunner(), threading.Barrier(2)

    def emit(message):
        barrier.wait()
        emit_warning(message)
        barrier.wait()

    jobs = [runner.start("emit", lambda word=word: emit(word)) for word in ("one", "two")]
    assert [job.build_response(timeout=60).notices for job in jobs] == [["one"], ["two"]]


def test_cancelled_job_passes_broad_handlers_and_is_not_committed():
    runner, started, results = JobRunner(), threading.Event(), []

    def work():
        started.wait()
        try:
            with track_progress("Counting"):
                pass
        except Exception:
            pass
        results.append("finished")

    runner.start("slow", work, commit=results.append, corpus_id="a")
    runner.start("slow", started.wait, commit=results.append, corpus_id="a")
    runner.discard_corpus_jobs("a")
    started.set()
    runner.close(timeout=60)
    assert results == []


def test_identical_request_joins_the_running_job():
    runner, released = JobRunner(), threading.Event()
    first, same, other = (runner.start("score", released.wait, key=key) for key in "aab")
    released.set()
    assert first is same is not other


def test_internal_error_message_omits_its_arguments():
    response = JobRunner().start("fail", lambda: {}["a private text"]).build_response(timeout=60)
    assert (response.state, "KeyError" in response.error) == ("failed", True)
    assert "private" not in response.error
