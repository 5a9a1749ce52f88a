"""Download a file once, with retries, into the folder that all homes share."""

import hashlib
import os
import time
from pathlib import Path
from urllib.parse import urlsplit

from genesift.errors import GenesiftError
from genesift.folders import downloads_folder, replacing
from genesift.notes import log, progress

ATTEMPTS = 3
PAUSE_SECONDS = 2
TIMEOUT_SECONDS = 60


class NotFound(GenesiftError):
    """The provider answered that it has no such file."""


def download(url: str, again: bool = False) -> Path:
    """With `GENESIFT_MIRROR` set, https://HOST/PATH is fetched from MIRROR/HOST/PATH."""
    import requests

    if mirror := os.environ.get("GENESIFT_MIRROR"):
        url = f"{mirror.rstrip('/')}/{url.removeprefix('https://')}"
    name = urlsplit(url).path.rpartition("/")[2] or "index.html"
    path = downloads_folder() / "reference" / hashlib.sha256(url.encode()).hexdigest()[:12] / name
    if path.exists() and not again:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    log.info("Downloading %s", name)
    for attempt in range(ATTEMPTS):
        time.sleep(attempt * PAUSE_SECONDS)
        try:
            with replacing(path) as draft:
                _stream(url, draft)
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if status in (403, 404, 410):
                raise NotFound(f"{url} is not there (HTTP {status}).") from error
            cause = f"HTTP {status}" if status else type(error).__name__
        else:
            return path
    raise GenesiftError(f"Could not download {url} ({cause}).")


def _stream(url: str, path: Path) -> None:
    import requests

    with (
        requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
    ):
        response.raise_for_status()
        with progress("Downloading", int(response.headers.get("content-length", 0)) or None) as advance:
            for chunk in response.iter_content(2**18):
                advance(file.write(chunk))
