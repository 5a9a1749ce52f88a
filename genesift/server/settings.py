"""The local server's configuration: loopback only, and nothing reported to anyone."""

import re
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from string import Template

import psutil

from genesift.cypher.guide import guide_name

MEGABYTE = 2**20


@dataclass(frozen=True)
class Ports:
    bolt: int = 0
    http: int = 0

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://localhost:{self.http}/browser/?dbms=bolt://neo4j@localhost:{self.bolt}"


def ports_in(configuration: str) -> Ports:
    found = dict(re.findall(r"(?m)^server\.(bolt|http)\.listen_address=.*:(\d+)$", configuration))
    return Ports(int(found.get("bolt", 0)), int(found.get("http", 0)))


def free_ports(wanted: Ports) -> Ports:
    """Keep the wanted ports where they are free, so that bookmarks in a web browser stay valid."""
    with ExitStack() as held:
        return Ports(*(held.enter_context(_listen(port)).getsockname()[1] for port in (wanted.bolt, wanted.http)))


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return socket.create_server(("127.0.0.1", 0))


def memory_share(share: float, least: int, most: int) -> int:
    """A share of this machine's memory, in megabytes."""
    return max(least, min(most, int(psutil.virtual_memory().total * share / MEGABYTE)))


def configuration(ports: Ports, demo: bool = False) -> str:
    template = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="ascii"))
    return template.substitute(
        bolt=ports.bolt, http=ports.http, guide=guide_name(demo), page_cache=memory_share(1 / 8, 256, 4096)
    )
