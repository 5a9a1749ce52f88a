"""A server that others use too: turns, interrupts, outages and rollbacks."""

import select
import signal
import socket
import socketserver
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from toy import NETWORK, TABLE, one, scores

import genesift
from genesift.graph import connection

RUNNING = "SHOW TRANSACTIONS YIELD currentQuery AS text WHERE text CONTAINS 'AS sl' + 'ow' RETURN count(*)"


@pytest.fixture
def elsewhere(toy, tmp_path):
    """Open the same database from another home, as another machine would."""
    address = toy.connection.address
    return lambda uri=None: genesift.connect(uri or address.uri, password=address.password, home=tmp_path / "elsewhere")


def test_loads_from_two_machines_take_turns(toy, elsewhere, write):
    with elsewhere() as other, ThreadPoolExecutor() as pool:
        with toy.turn_to_load():
            load = pool.submit(other.load, "network", write(NETWORK), name="second")
            waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
            while not one(toy, waiting):
                assert not load.done()
            assert len(toy.sources()) == 3
        assert load.result().kept == 4


def test_two_first_loads_at_once(db, write, tmp_path):
    db.query("DROP CONSTRAINT genesift_marker IF EXISTS", write=True)
    address = db.connection.address

    def load(name):
        with genesift.connect(address.uri, password=address.password, home=tmp_path / name) as own:
            return own.load("network", write(NETWORK, f"{name}.txt"), name=name, species="human").kept

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(load, "abc", timeout=120)) == [4, 4, 4]
    assert one(db, "RETURN [COUNT { (:Gene) }, COUNT { ()-[:INTERACTS_WITH]->() }]") == [4, 12]


def test_one_interrupt_stops_a_query_on_the_server_too(toy):
    slow = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b) AS slow"
    command = [sys.executable, "-m", "genesift", "query", slow]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            while not one(toy, RUNNING):
                assert process.poll() is None
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert any(not one(toy, RUNNING) or time.sleep(0.1) for _ in range(100))


@pytest.mark.local
def test_an_outage_longer_than_the_local_patience_is_sat_out(toy, elsewhere, write):
    target, is_up = urlsplit(toy.connection.address.uri), threading.Event()

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port)) as server:
                other = {self.request: server, server: self.request}
                while is_up.is_set():
                    for ready in select.select(other, [], [], 0.05)[0]:
                        if not (data := ready.recv(2**16)):
                            return
                        other[ready].sendall(data)

    assert connection.REMOTE_PATIENCE > 23
    is_up.set()
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            with elsewhere(f"bolt://127.0.0.1:{proxy.server_address[1]}") as other:
                other.sources()
                is_up.clear()
                threading.Timer(connection.LOCAL_PATIENCE + 2, is_up.set).start()
                time.sleep(0.2)
                assert other.rank_network(write(TABLE)).table["gene"][0] == "DELTA"
        finally:
            proxy.shutdown()


@pytest.mark.local
def test_a_database_that_was_rolled_back_is_not_ranked_from_the_cache(toy, elsewhere, write, tmp_path):
    def after_a_write(weight):
        toy.query("MATCH ()-[edge {weight: 0.2}]->() SET edge.weight = $weight", weight=weight, write=True)
        with elsewhere() as other:
            found = scores(other.rank_network(write(TABLE), method="heat", store=False))
        return found, one(toy, "MATCH (marker:Genesift) RETURN marker.stamped_at")

    backup = toy.backup(tmp_path / "backup.dump")
    toy.restore(backup, replace=True)
    first, position = after_a_write(0.3)
    toy.restore(backup, replace=True)
    second, same_position = after_a_write(0.8)
    assert same_position == position
    assert second["BETA"] > first["BETA"]
