"""The server's pinned jars: download what is missing, and check every hash.

`python -m genesift.server.jars VERSION` prints the pinned list for another version of Neo4j.
"""

import hashlib
import shutil
import sys
import tempfile
import tomllib
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from genesift.cypher.guide import browser_pages
from genesift.errors import GenesiftError
from genesift.folders import downloads_folder
from genesift.notes import log, progress

NEO4J_VERSION = "2026.08.1"
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
PINNED = Path(__file__).with_name("jars.lock")
ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    classifier: str
    sha256: str

    @property
    def filename(self) -> str:
        return "-".join(filter(None, [self.group, self.artifact, self.version, self.classifier])) + ".jar"

    def is_in(self, folder: Path) -> bool:
        path = folder / self.filename
        return path.is_file() and _sha256(path) == self.sha256


def pinned_jars(listing: Path = PINNED) -> list[Jar]:
    return [Jar(*line.split(":")) for line in listing.read_text(encoding="ascii").split()]


def server_folder() -> Path:
    return downloads_folder() / f"neo4j-{NEO4J_VERSION}"


def install(jars: list[Jar], folder: Path) -> list[Path]:
    """Make sure that the folder holds these jars, intact. Jars that arrived earlier are not fetched again."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        missing = [jar for jar in jars if not jar.is_in(folder)]
        if missing:
            log.info("Downloading Neo4j: %d of its %d files are still needed", len(missing), len(jars))
            _download_all(missing, folder)
    return [folder / jar.filename for jar in jars]


def with_our_pages(browser: Path) -> Path:
    """A copy of Browser's jar with our style and guide in it: the server publishes browser/ from one jar only."""
    pages = browser_pages()
    digest = hashlib.sha256(repr(sorted(pages.items())).encode()).hexdigest()
    path = browser.with_name(f"browser-{digest[:12]}.jar")
    with FileLock(browser.with_name(".lock")):
        if not _is_intact(path):
            with zipfile.ZipFile(shutil.copyfile(browser, path), "a") as jar:
                for name, content in pages.items():
                    jar.writestr(f"browser/{name}", content)
    return path


def _is_intact(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as jar:
            return "browser/genesift.html" in jar.namelist() and jar.testzip() is None
    except (OSError, zipfile.BadZipFile, zlib.error):
        return False


def _download_all(jars: list[Jar], folder: Path) -> None:
    pool = ThreadPoolExecutor(8)
    try:
        with progress("Downloading Neo4j", len(jars)) as advance:
            for _ in pool.map(lambda jar: _download(jar, folder), jars):
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _download(jar: Jar, folder: Path) -> None:
    from jgo.maven import MavenContext

    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            maven = MavenContext(repo_cache=Path(scratch), timeout=60)
            component = maven.project(jar.group, jar.artifact).at_version(jar.version)
            try:
                path = component.artifact(classifier=jar.classifier).resolve()
            except (OSError, RuntimeError, ValueError) as error:
                cause = type(error).__name__
                continue
            if _sha256(path) == jar.sha256:
                shutil.move(path, folder / jar.filename)
                return
            cause = "its SHA-256 is not the pinned one"
    raise GenesiftError(
        f"Could not download {jar.filename} ({cause}). Check the connection and run the command again: "
        "it goes on where it stopped."
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _print_pins(version: str) -> None:
    import jgo

    for coordinate in (f"org.neo4j:neo4j:{version}", BROWSER):
        lock = tomllib.loads((jgo.build(coordinate).path / "jgo.lock.toml").read_text(encoding="utf-8"))
        jars = lock["dependencies"][:1] if coordinate == BROWSER else lock["dependencies"]
        for jar in jars:
            fields = ("groupId", "artifactId", "version", "classifier", "sha256")
            print(":".join(jar.get(field, "") for field in fields))


if __name__ == "__main__":
    _print_pins(sys.argv[1])
