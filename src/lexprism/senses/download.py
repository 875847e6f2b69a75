"""Download of a corpus archive from NLTK's data repository into the cache."""

import os
import zipfile
import zlib
from pathlib import Path

from lexprism import progress
from lexprism.errors import ModelError
from lexprism.storage import get_cache_directory, load_cached

DEFAULT_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
URL_VARIABLE = "LEXPRISM_CORPORA_URL"
TIMEOUT_SECONDS = 30
MAX_ARCHIVE_BYTES = 100_000_000


def fetch_corpus(name: str) -> Path:
    """Return the cached archive of the corpus `name`, such as "WordNet"; download it if absent."""
    stem = name.lower()

    def write(directory: Path) -> None:
        (directory / "corpora").mkdir(parents=True)
        _download_archive(name, directory / "corpora" / f"{stem}.zip")

    def read(directory: Path) -> Path:
        path = directory / "corpora" / f"{stem}.zip"
        zipfile.ZipFile(path).close()  # Raises for a truncated file, which is then replaced.
        return path.resolve()

    return load_cached("downloads", stem, write, read)


def find_downloaded_corpus(name: str) -> Path | None:
    """Return the archive of the corpus `name` if `fetch_corpus` has downloaded it, or None."""
    is_cached = (get_cache_directory() / "downloads" / name.lower()).exists()
    return fetch_corpus(name) if is_cached else None


def _download_archive(name: str, path: Path) -> None:
    import httpx2

    url = f"{(os.environ.get(URL_VARIABLE) or DEFAULT_URL).rstrip('/')}/{path.name}"
    try:
        with (
            httpx2.stream("GET", url, follow_redirects=True, timeout=TIMEOUT_SECONDS) as response,
            progress.track_progress(f"Downloading {name}"),
            path.open("wb") as file,
        ):
            if not response.is_success:
                raise ValueError(f"HTTP {response.status_code} {response.reason_phrase}")
            for chunk in response.iter_bytes():
                if file.tell() + len(chunk) > MAX_ARCHIVE_BYTES:
                    raise ValueError(f"the response exceeds {MAX_ARCHIVE_BYTES:,} bytes")
                file.write(chunk)
        _validate_archive(path, response.headers.get("content-type", "no content type"))
    # ImportError: a SOCKS proxy is configured, but its client library is not installed.
    except (httpx2.HTTPError, httpx2.InvalidURL, ImportError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        if isinstance(error, httpx2.HTTPError):
            cause = f"{type(error).__name__}: {cause}"
        raise ModelError(
            f"Cannot download {name} from {url} ({cause}). Retry, set {URL_VARIABLE} to a mirror, "
            f"or copy {path.name} into {Path.home() / 'nltk_data' / 'corpora'}."
        ) from error


def _validate_archive(path: Path, content_type: str) -> None:
    if not zipfile.is_zipfile(path):
        hint = ", such as a login page" if "html" in content_type else ""
        raise ValueError(f"the response is not a zip archive but {content_type}{hint}")
    try:
        with zipfile.ZipFile(path) as archive:
            if member := archive.testzip():
                raise ValueError(f"the checksum of {member} does not match")
            if not zipfile.Path(archive, f"{path.stem}/").exists():
                raise ValueError(f"the archive has no directory {path.stem}")
    except (zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"the archive is corrupt: {error}") from error
