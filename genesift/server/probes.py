"""Whether the local server answers."""

import socket
from contextlib import suppress

# The protocol's signature, and four offers of a version: 5.0 to 5.8, and three empty ones.
BOLT_HANDSHAKE = bytes.fromhex("6060b017 00080805") + bytes(12)


def speaks_bolt(port: int) -> bool:
    """Whether a server on this machine answers Bolt's handshake, which Neo4j does once its databases have started."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5) as connection:
        connection.sendall(BOLT_HANDSHAKE)
        return len(connection.recv(4)) == 4
    return False


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5):
        return True
    return False
