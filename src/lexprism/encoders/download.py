"""Model downloads from the Hugging Face Hub."""

import json
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import httpx2
from filelock import FileLock
from huggingface_hub import (
    HfApi,
    RepoFile,
    constants,
    errors,
    get_cached_repo_tree,
    snapshot_download,
)
from huggingface_hub.utils._paths import filter_repo_objects
from huggingface_hub.utils.tqdm import disable_progress_bars

from lexprism.errors import ModelError, format_install_command
from lexprism.progress import track_progress

_ALLOW_PATTERNS = ["*.json", "*.txt", "*.model", "model*.safetensors", "*/model.safetensors"]
_IGNORE_PATTERNS = ["onnx/*", "openvino/*", "coreml/*"]
_MAX_TIMEOUT = 3600  # seconds; the HTTP client raises OverflowError on very large timeouts


def fetch_snapshot(name: str, revision: str | None, suggestion: str) -> Path:
    """Return the directory of a model in the Hub cache, downloading any missing files.

    `suggestion` is appended to the error message if the Hub has no such model.
    """
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _MAX_TIMEOUT)
    if snapshot := _find_complete_snapshot(name, revision):
        return snapshot
    try:
        return _download_snapshot(name, revision)
    except Exception as error:  # huggingface_hub propagates its HTTP library's errors
        if type(error) in (errors.RepositoryNotFoundError, errors.HFValidationError):
            raise ModelError(
                f"There is no model {name!r} on this machine or on Hugging Face. "
                f"If it is private, set HF_TOKEN. {suggestion}"
            ) from error
        cause = " ".join(_describe_failure(error, revision).split())
        raise ModelError(f"Cannot download the model {name!r}: {cause}") from error


def _find_complete_snapshot(name: str, revision: str | None) -> Path | None:
    with suppress(OSError, ValueError):
        # This raises if the cache has the repository's file listing and lacks a listed file.
        snapshot = Path(
            snapshot_download(
                name,
                revision=revision,
                allow_patterns=_ALLOW_PATTERNS,
                ignore_patterns=_IGNORE_PATTERNS,
                local_files_only=True,
            )
        )
        # transformers caches no listing, and omits modules.json and the pooling settings.
        if (snapshot / "modules.json").is_file() and any(snapshot.rglob("*.safetensors")):
            return snapshot
        with suppress(errors.CachedRepoTreeNotFoundError):
            get_cached_repo_tree(name, revision=snapshot.name)
            return snapshot
    return None


def _download_snapshot(name: str, revision: str | None) -> Path:
    api = HfApi()
    # Plain HTTP runs in this thread, where a signal interrupts it; Xet runs in native threads.
    with (
        patch.object(constants, "HF_HUB_DISABLE_XET", True),
        disable_progress_bars(),
        _exit_on_termination(),
    ):
        # This resolves the revision and caches the listing. It waits for its worker threads
        # after Ctrl-C, so the large files are downloaded separately.
        snapshot = Path(
            api.snapshot_download(name, revision=revision, allow_patterns=["config.json"])
        )
        entries = api.list_repo_tree(name, revision=snapshot.name, recursive=True)
        sizes = {entry.path: entry.size for entry in entries if isinstance(entry, RepoFile)}
        paths = list(
            filter_repo_objects(
                sizes, allow_patterns=_ALLOW_PATTERNS, ignore_patterns=_IGNORE_PATTERNS
            )
        )
        _remove_incomplete_files(snapshot.parents[1])
        megabytes = sum(sizes[path] for path in paths) / 1e6
        with track_progress(f"Downloading {name} ({megabytes:,.0f} MB, only once)"):
            for path in sorted(paths, key=sizes.__getitem__):
                api.hf_hub_download(name, path, revision=snapshot.name)
    return snapshot


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """Turn SIGHUP and SIGTERM into SystemExit, so that the partial file is deleted."""
    with ExitStack() as stack:
        for number in signal.Signals:
            if (
                number.name in ("SIGHUP", "SIGTERM")
                and threading.current_thread() is threading.main_thread()
                and signal.getsignal(number) == signal.SIG_DFL
            ):
                signal.signal(number, lambda received, frame: sys.exit(128 + received))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _remove_incomplete_files(repository: Path) -> None:
    """Delete partial files of killed downloads. A running download holds its blob's lock."""
    for path in repository.glob("blobs/*.incomplete"):
        lock = repository.parent / ".locks" / repository.name / f"{path.name.split('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            path.unlink()


def _describe_failure(error: BaseException, revision: str | None) -> str:
    """Return the cause of a failed download, and its remedy."""
    alternative = "or pass the directory of a downloaded model."
    cause: BaseException | None = error
    while cause is not None:
        match cause:
            case errors.GatedRepoError():
                return "it is gated. Accept its terms on Hugging Face, and set HF_TOKEN."
            case errors.RevisionNotFoundError():
                return f"it has no revision {revision!r}."
            case errors.OfflineModeIsEnabled():
                return "files are missing from the cache, and HF_HUB_OFFLINE is set. Unset it."
            case json.JSONDecodeError() | errors.FileMetadataError():
                return (
                    f"the response from {constants.ENDPOINT} is not the Hub's; it may be a "
                    f"network's login page. Log in with a browser, {alternative}"
                )
            case errors.HfHubHTTPError(response=response):
                return (
                    f"{response.url.host} returned HTTP {response.status_code} "
                    f"{response.reason_phrase}. Try again later, {alternative}"
                )
            case ImportError() if "socksio" in str(cause):
                return f"the SOCKS proxy needs socksio. Run: {format_install_command('socksio')}"
            case httpx2.ProxyError() | ValueError() if "proxy" in repr(cause).lower():
                return f"the proxy failed ({cause}). Check HTTPS_PROXY and ALL_PROXY."
            case httpx2.TransportError():
                return (
                    f"the connection to {constants.ENDPOINT} failed ({type(cause).__name__}: "
                    f"{cause}). Check the network and any proxy, {alternative}"
                )
            case OSError(strerror=str(reason)):
                return (
                    f"cannot write to {constants.HF_HUB_CACHE} ({reason}). "
                    "Set HF_HOME to a writable directory with free space."
                )
        cause = cause.__cause__
    return f"{type(error).__name__}: {error}"
