"""One home folder's own Neo4j: start it, find it, stop it."""

import json
import secrets
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from genesift.errors import GenesiftError
from genesift.folders import private_folder, write_atomically
from genesift.notes import log, progress
from genesift.server import recovery
from genesift.server.java import Java, ask_to_exit, detached, environment, share_class_cache
from genesift.server.probes import is_listening, speaks_bolt
from genesift.server.settings import Ports, configuration, free_ports, ports_in

START_SECONDS = 900  # Recovery after a crash in a large load takes minutes.
POLL_SECONDS = 0.05
AFTER_BOLT_SECONDS = 10  # From when Bolt answers, the rest of a start takes a second or two.


class LocalServer:
    """The server of one home folder. Starting and stopping hold a lock, so two commands get one server."""

    def __init__(self, home: Path, demo: bool = False) -> None:
        self.folder, self._is_demo = home / "neo4j", demo
        self.data = self.folder / "data"
        self.next_data = self.folder / "data.next"
        self.scratch = self.folder / "scratch"
        self.console = self.folder / "console.log"
        self.password_file = self.folder / "password"
        self.lock = FileLock(private_folder(self.folder) / "lock")
        self._configuration = self.folder / "conf" / "neo4j.conf"
        self._elsewhere = self.folder / "scratch-elsewhere"
        self._state_file = self.folder / "state.json"
        self._marker = f"-Dgenesift.server={self.folder.as_uri()}"

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    @property
    def ports(self) -> Ports:
        """Those that the server was last given."""
        return ports_in(_text_of(self._configuration))

    def process(self) -> psutil.Process | None:
        """The running server. A recorded pid counts only if its command line names this very folder."""
        with suppress(psutil.Error, KeyError, ValueError):
            process = psutil.Process(self._state()["pid"])
            if self._marker in process.cmdline():
                return process
        return None

    def other_host(self) -> str | None:
        """The host on which this folder's server runs, if that is not this one. Hosts may share a home folder."""
        host = self._state().get("host")
        has_stopped = "INFO  Stopped." in _text_of(self.console)
        return None if host in (None, socket.gethostname()) or has_stopped else str(host)

    def start(self) -> Ports:
        with self.lock:
            self._refuse_other_host()
            if not self.process():
                self._adopt_orphan()
            if self.process():
                self._await(lambda: self.process() is not None, lambda: speaks_bolt(self.ports.bolt))
            else:
                self._launch_and_recover()
            return self.ports

    def start_for_browser(self) -> Ports:
        """Browser's port opens a moment after the database's, and nothing else waits for it."""
        ports = self.start()
        self._await(lambda: self.process() is not None, lambda: is_listening(ports.http))
        return ports

    def stop(self) -> bool:
        """Shut down cleanly, however long that takes. False if nothing was running."""
        with self.lock:
            if not (process := self.process() or self._adopt_orphan()):
                self._refuse_other_host()
                return False
            self._let_start_finish(process)
            ask_to_exit(process)
            with progress("Stopping Neo4j (the first stop also prepares faster starts)"):
                while self.process():
                    time.sleep(POLL_SECONDS)
            self._state_file.unlink(missing_ok=True)
            self._share_class_cache()
            return True

    def admin(self, *arguments: str, folder: Path | None = None) -> None:
        """Run Neo4j's admin tool on this server's folder, or on a stand-in for it."""
        folder = folder or self.folder
        settings = environment(NEO4J_HOME=folder, NEO4J_CONF=self.folder / "conf")
        with Java.installed().command(["org.neo4j.cli.AdminTool", *arguments], self.folder) as command:
            done = subprocess.run(
                command, env=settings, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
            )
        if done.returncode:
            said = (done.stderr.strip() or done.stdout.strip())[-600:].replace(self.password, "…")
            raise GenesiftError(f"Neo4j's admin tool failed at '{' '.join(arguments[:2])}': {said}")

    def prepare(self, more_settings: str = "") -> None:
        """Make the folder of a stopped server ready to start, and clear away what a killed command left."""
        self._finish_data_swap()
        leftovers = [self.scratch, self.next_data, *self.folder.glob(".java-*")]
        for leftover in leftovers + [Path(text) for text in [_text_of(self._elsewhere)] if text]:
            shutil.rmtree(leftover, ignore_errors=True)
        self._elsewhere.unlink(missing_ok=True)
        private_folder(self.folder / "import")
        private_folder(self._configuration.parent)
        settings = configuration(free_ports(self.ports), self._is_demo)
        write_atomically(self._configuration, f"{settings}{more_settings}\n".encode())
        self._set_first_password()

    def scratch_beside(self, path: Path) -> Path:
        """A new, private folder on the same disk as a path. If it is left behind, the next start deletes it."""
        folder = path.with_name(f".genesift-{secrets.token_hex(8)}")
        write_atomically(self._elsewhere, str(folder).encode())
        return private_folder(folder)

    def _refuse_other_host(self) -> None:
        if host := self.other_host():
            raise GenesiftError(
                f"This home's server runs on the host {host}, and a second one would damage the database. For jobs "
                "on other hosts, run `genesift snapshot FILE` there, and `genesift --snapshot FILE rank ...` here. "
                f"To move the server, run `genesift db stop` there. If that host is gone, delete {self._state_file}."
            )

    def _launch_and_recover(self) -> None:
        debug_log = self.folder / "logs" / "debug.log"
        if debug_log.exists():  # So that it tells of this start alone.
            debug_log.replace(debug_log.with_name("debug.previous.log"))
        try:
            self._launch()
        except GenesiftError:
            if not recovery.has_failed(_text_of(debug_log)):
                raise
        if recovery.has_failed(_text_of(debug_log)):
            self.stop()
            recovery.keep_a_copy(self.data)
            self._launch(recovery.SETTING)

    def _launch(self, more_settings: str = "") -> None:
        java = Java.installed()
        log.info("Starting Neo4j")
        self._share_class_cache()
        self.prepare(more_settings)
        main = ["org.neo4j.server.Neo4jCommunity", f"--home-dir={self.folder}"]
        main += [f"--config-dir={self._configuration.parent}", "--console-mode"]
        with java.command([*java.class_cache_options(), *main], self.folder) as (program, arguments):
            with self.console.open("wb") as console:
                child = subprocess.Popen(
                    [program, self._marker, arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=console,
                    stderr=console,
                    cwd=self.folder,
                    env=environment(),
                    **detached(),
                )
            threading.Thread(target=child.wait, daemon=True).start()
            self._record(child.pid)
            # For its first moments a child still has our own command line, so only it can say whether it lives.
            ports = self.ports
            self._await(lambda: child.poll() is None, lambda: speaks_bolt(ports.bolt))

    def _await(self, is_alive: Callable[[], bool], is_ready: Callable[[], bool]) -> None:
        if is_ready():
            return
        deadline = time.monotonic() + START_SECONDS
        with progress("Starting Neo4j"):
            while not is_ready():
                if not is_alive() or time.monotonic() > deadline:
                    lines = _text_of(self.console).splitlines()
                    causes = [line for line in lines if "ERROR" in line or "Caused by" in line] or lines
                    cause = causes[-1][:300] if causes else "it wrote nothing."
                    raise GenesiftError(f"Neo4j did not start: {cause}\nIts log is {self.console}.")
                time.sleep(POLL_SECONDS)

    def _let_start_finish(self, process: psutil.Process) -> None:
        """Neo4j shuts down cleanly only once it has logged the end of its start. That log may have been deleted."""
        deadline = process.create_time() + START_SECONDS
        while self.process() and "INFO  Started." not in _text_of(self.console) and time.time() < deadline:
            if speaks_bolt(self.ports.bolt):
                deadline = min(deadline, time.time() + AFTER_BOLT_SECONDS)
            time.sleep(10 * POLL_SECONDS)

    def _adopt_orphan(self) -> psutil.Process | None:
        """Find a server whose starter was killed before it could record the pid."""
        for process in psutil.process_iter(["cmdline"]):
            if self._marker in (process.info["cmdline"] or []):
                self._record(process.pid)
                return process
        return None

    def _set_first_password(self) -> None:
        if (self.data / "dbms" / "auth.ini").exists() or (self.data / "databases").exists():
            return
        write_atomically(self.password_file, secrets.token_hex(16).encode())
        self.admin("dbms", "set-initial-password", self.password)

    def _finish_data_swap(self) -> None:
        if self.next_data.exists() and not self.data.exists():
            self.next_data.rename(self.data)

    def _share_class_cache(self) -> None:
        if "AOTCache creation is complete" in _text_of(self.console):
            share_class_cache(self.folder)

    def _state(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._state_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _record(self, pid: int) -> None:
        write_atomically(self._state_file, json.dumps({"pid": pid, "host": socket.gethostname()}).encode())


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
