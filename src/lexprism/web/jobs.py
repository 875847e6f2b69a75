"""Background jobs, one thread each, with progress that a client can poll and cancel."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from pydantic import BaseModel

from lexprism.errors import InputError, LexprismError, collect_warnings
from lexprism.progress import Advance, use_progress_listener
from lexprism.tables import AmbiguousInputError
from lexprism.web.results import remove_option_advice

type JobState = Literal["running", "done", "failed", "cancelled"]

_MAX_FINISHED_JOBS = 40


class _CancelledError(BaseException):
    """Not an `Exception`, so that no handler in the job's call stack treats it as a failure."""


class TaskProgress(BaseModel):
    """`done` of `total` units, after `seconds`."""

    description: str
    done: int
    total: int | None
    seconds: float


class Ambiguity(BaseModel):
    """An ambiguous input, which one of `choices` for `option` resolves."""

    message: str
    option: str
    choices: list[str]

    @classmethod
    def from_error(cls, error: AmbiguousInputError) -> Ambiguity:
        """Return the fields of `error`."""
        return cls(message=str(error), option=error.option, choices=list(error.choices))


class JobResponse[T](BaseModel):
    """A job's progress, and its result or error once it has ended."""

    id: int
    kind: str
    state: JobState
    tasks: list[TaskProgress]
    notices: list[str]
    result: T | None
    error: str | None
    ambiguity: Ambiguity | None


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None
    done: int = 0
    start_time: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class Job[T]:
    """One unit of background work. `corpus_id` names the corpus that it reads, if any."""

    id: int
    kind: str
    key: str | None = None
    corpus_id: str | None = None
    state: JobState = "running"
    result: T | None = None
    error: str | None = None
    ambiguity: Ambiguity | None = None
    notices: list[str] = field(default_factory=list)
    tasks: list[_Task] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)

    def end(self, state: JobState) -> None:
        """Set the final state of a running job. Cancelled work stops at its next progress step."""
        if self.state == "running":
            self.state = state
            self.ended.set()

    def build_response(self, timeout: float = 0.25) -> JobResponse[T]:
        """Return the status after waiting up to `timeout` seconds, so quick jobs need no poll."""
        self.ended.wait(timeout)
        now = time.monotonic()
        tasks = [
            TaskProgress(
                description=t.description, done=t.done, total=t.total, seconds=now - t.start_time
            )
            for t in list(self.tasks)
        ]
        return JobResponse(
            id=self.id,
            kind=self.kind,
            state=self.state,
            tasks=tasks,
            notices=remove_option_advice(self.notices),
            result=self.result,
            error=self.error,
            ambiguity=self.ambiguity,
        )

    @contextmanager
    def track_task(self, description: str, total: int | None) -> Iterator[Advance]:
        """The progress listener of the job's thread."""
        task = _Task(description, total)

        def advance(units: int) -> None:
            if self.state != "running":
                raise _CancelledError
            task.done += units

        advance(0)
        self.tasks.append(task)
        try:
            yield advance
        finally:
            self.tasks.remove(task)


class JobRunner:
    """The jobs of one workspace. `lock` is held while a job starts, ends or commits its result."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._jobs: dict[int, Job[object]] = {}
        self._threads: list[threading.Thread] = []
        self._ids = count(1)

    def start[T](
        self,
        kind: str,
        work: Callable[[], T],
        *,
        commit: Callable[[T], object] | None = None,
        key: str | None = None,
        corpus_id: str | None = None,
    ) -> Job[T]:
        """Run `work` in a thread, and pass its result to `commit` unless it is cancelled.

        If a job with the same `kind` and `key` is running, that job is returned instead.
        """
        with self.lock:
            for running in self.list_running() if key else ():
                if (running.kind, running.key) == (kind, key):
                    return running  # type: ignore[return-value]
            job = Job[T](next(self._ids), kind, key, corpus_id)
            finished_ids = [old.id for old in self._jobs.values() if old.state != "running"]
            for finished_id in finished_ids[:-_MAX_FINISHED_JOBS]:
                del self._jobs[finished_id]
            self._jobs[job.id] = job  # type: ignore[assignment]
            thread = threading.Thread(target=self._run, args=(job, work, commit), daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()
        return job

    def _run[T](
        self, job: Job[T], work: Callable[[], T], commit: Callable[[T], object] | None
    ) -> None:
        try:
            with collect_warnings() as job.notices, use_progress_listener(job.track_task):
                result = work()
            with self.lock:
                if job.state == "running":
                    if commit:
                        commit(result)
                    job.result = result
                    job.end("done")
        except _CancelledError:
            pass
        except BaseException as error:  # a panic in a Rust library is not an `Exception`
            if isinstance(error, AmbiguousInputError):
                job.ambiguity = Ambiguity.from_error(error)
            elif not isinstance(error, LexprismError):
                logging.getLogger(__name__).exception("Job %d (%s) failed.", job.id, job.kind)
            job.error = format_error(error)
            job.end("failed")

    def get_job(self, job_id: int) -> Job[object]:
        """Return a running or recently finished job."""
        if (job := self._jobs.get(job_id)) is None:
            raise InputError(f"There is no job {job_id}. Repeat the request that started it.")
        return job

    def list_running(self) -> list[Job[object]]:
        """Return the running jobs, oldest first."""
        with self.lock:
            return [job for job in self._jobs.values() if job.state == "running"]

    def discard_corpus_jobs(self, corpus_id: str) -> None:
        """Cancel the jobs of a corpus, and drop finished jobs, whose results may quote it."""
        with self.lock:
            self._jobs = {job.id: job for job in self.list_running()}
            for job in self._jobs.values():
                if job.corpus_id == corpus_id:
                    job.end("cancelled")

    def close(self, timeout: float = 3.0) -> None:
        """Cancel all jobs, and wait up to `timeout` seconds for them to leave native code."""
        for job in self.list_running():
            job.end("cancelled")
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))


def format_error(error: BaseException) -> str:
    """Return a one-line message. That of an internal error is omitted, as it may quote a text."""
    if isinstance(error, LexprismError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs or files, or use a smaller file."
    return f"Internal error ({type(error).__name__}). The terminal has the details."
