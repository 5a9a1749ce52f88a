"""Download a file once, with retries, into the folder that all homes share.

Each download of an address is a copy of its own. So a new one never costs the old, until it has proved to be good.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from genesift import __version__
from genesift.errors import GenesiftError
from genesift.folders import downloads_folder, replacing
from genesift.notes import log, progress

ATTEMPTS = 3
PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 2, 300
TIMEOUT_SECONDS = 60
# Some providers refuse the default agents of common libraries.
HEADERS = {"User-Agent": f"genesift/{__version__}"}


class NotFound(GenesiftError):
    """The provider answered that it has no such file."""


def download(url: str, again: bool = False, name: str = "") -> Path:
    """With `GENESIFT_MIRROR` set, https://HOST/PATH is fetched from MIRROR/HOST/PATH."""
    if mirror := os.environ.get("GENESIFT_MIRROR"):
        url = f"{mirror.rstrip('/')}/{url.removeprefix('https://')}"
    name = name or urlsplit(url).path.rpartition("/")[2] or "index.html"
    folder = downloads_folder() / "reference" / hashlib.sha256(url.encode()).hexdigest()[:12]
    if not again and (copies := _copies(folder, name)):
        return copies[-1]
    path = folder / f"copy-{time.time_ns()}" / name
    path.parent.mkdir(parents=True)
    log.info("Downloading %s", name)
    try:
        _with_retries(url, path)
    except BaseException:
        discard(path)
        raise
    return path


def discard(path: Path) -> None:
    """Delete one copy, which may be an error page or half a file."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()


def discard_older(path: Path) -> None:
    """This copy is good, so those before it are needed no more."""
    copies = _copies(path.parent.parent, path.name) if path.parent.name.startswith("copy-") else []
    for older in copies[: copies.index(path)] if path in copies else []:
        discard(older)


def _copies(folder: Path, name: str) -> list[Path]:
    """Oldest first. Release 0.1.0 kept its one copy in the folder itself."""
    return [
        path for path in (folder / name, *(each / name for each in sorted(folder.glob("copy-*")))) if path.is_file()
    ]


def _with_retries(url: str, path: Path) -> None:
    import requests

    for attempt in range(1, ATTEMPTS + 1):
        try:
            with replacing(path) as draft:
                _stream(url, draft)
            return
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if status in (404, 410):
                raise NotFound(f"{url} is not there (HTTP {status}).") from error
            if status in (401, 403):
                advice = "Try it in a web browser, and `genesift load` the file."
                raise GenesiftError(f"The provider refused to send {url} (HTTP {status}). {advice}") from error
            asked = 0 if error.response is None else _seconds(error.response.headers.get("Retry-After", "0"))
            cause = (f"HTTP {status}" if status else type(error).__name__) + f"; it asks to wait {asked:,.0f} s" * (
                asked > 0
            )
            if attempt == ATTEMPTS or asked > LONGEST_PAUSE_SECONDS:
                raise GenesiftError(f"Could not download {url} ({cause}).") from error
            log.info("Trying again (%s)", cause)
            time.sleep(max(asked, attempt * PAUSE_SECONDS))


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    with suppress(InvalidHeader):
        return Retry().parse_retry_after(retry_after)
    return 0


def _stream(url: str, path: Path) -> None:
    import requests

    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS, headers=HEADERS) as response, path.open("wb") as file:
        response.raise_for_status()
        with progress("Downloading", int(response.headers.get("content-length", 0)) or None) as advance:
            for chunk in response.iter_content(2**18):
                advance(file.write(chunk))
