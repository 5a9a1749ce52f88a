import hashlib
import json
import re
import shutil
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from toy import GENES, HEAT, NETWORK, OBO, TABLE, contents, one, scores

import genesift
from genesift.errors import GenesiftError
from genesift.server import jars, java, recovery
from genesift.server.local import LocalServer
from genesift.workflows.load import files as loading
from genesift.workflows.requests import LoadRequest

pytestmark = pytest.mark.local


def test_it_listens_on_loopback_alone_and_keeps_its_password_private(db, cli):
    server = db.server
    process, ports = server.process(), server.ports
    sockets = process.net_connections()
    assert {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN} == {ports.bolt, ports.http}
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} == {"127.0.0.1"}
    assert sys.platform == "win32" or stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    logs = "".join(file.read_text(errors="replace") for file in server.folder.rglob("*.log"))
    assert (
        server.password not in " ".join(process.cmdline()) + logs + cli("db", "status").out + cli("db", "browser").out
    )


def test_a_clean_stop_then_two_starts_at_once_with_the_port_taken(toy, cli, write):
    taken = toy.server.ports.bolt
    assert "stopped" in cli("db", "stop").out
    assert "Stopped." in toy.server.console.read_text()
    assert "is stopped" in cli("db", "status").out
    command = [sys.executable, "-m", "genesift", "db", "start"]
    with socket.create_server(("127.0.0.1", taken)), ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: subprocess.check_output(command, text=True), range(2))
    assert first == second
    assert toy.server.ports.bolt != taken
    assert scores(toy.rank_network(write(TABLE), method="heat")) == pytest.approx(HEAT, abs=1e-6)


def test_a_stale_pid_is_never_signalled(tmp_path):
    server = LocalServer(tmp_path)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (server.folder / "state.json").write_text(json.dumps({"pid": bystander.pid, "bolt": 1, "http": 2}))
        assert not server.stop()
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_a_damaged_jar_is_fetched_again_and_a_wrong_hash_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(jars, "ATTEMPTS", 1)
    jar = next(jar for jar in jars.pinned_jars() if jar.artifact == "annotations")
    (tmp_path / jar.filename).write_bytes(b"half a jar")
    (path,) = jars.install([jar], tmp_path)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == jar.sha256
    with pytest.raises(GenesiftError, match="SHA-256 is not the pinned one"):
        jars.install([jars.Jar(jar.group, jar.artifact, jar.version, jar.classifier, "0" * 64)], tmp_path)


def test_backup_and_restore(toy, cli, write, tmp_path):
    table, file = write(TABLE), tmp_path / "my backup.dump"
    toy.rank_network(table, method="heat")
    before = contents(toy)
    assert not cli("db", "backup", file).error
    toy.query("MATCH ()-[edge:INTERACTS_WITH]->() SET edge.weight = 1.0", write=True)
    after = contents(toy)
    assert "exists" in cli("db", "backup", file).error
    assert "not empty" in cli("db", "restore", file).error
    assert (
        "cannot load this as a backup"
        in cli("db", "restore", write(file.read_bytes()[:2000], "half.dump"), "--replace").error
    )
    assert contents(toy) == after
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    toy.server.stop()
    (toy.server.data / "databases" / "neo4j" / "neostore").write_bytes(b"damaged" * 2000)
    assert not cli("db", "restore", file, "--replace").error
    assert contents(toy) == before
    assert scores(toy.rank_network(table, method="heat")) == pytest.approx(HEAT, abs=1e-6)


def test_the_offline_importer_makes_the_same_graph(db, write, monkeypatch):
    files = {"genes": GENES, "network": NETWORK, "go": OBO, "modules": 'A "SET",\t\tALPHA\tBETA\n'}
    files |= {"annotations": "gene\tGO_ID\tevidence\nALPHA\tGO:0000002\tIDA\nBETA\tGO:0000001\t\n"}
    requests = [LoadRequest(kind, write(text, kind)) for kind, text in files.items()]

    def graph():
        ids = iter("abcde")
        with monkeypatch.context() as patch:
            patch.setattr(loading, "new_source_id", lambda: next(ids))
            loading.load_all(db, requests)
        db.query("MATCH (source:Source) REMOVE source.created", write=True)
        return contents(db)

    online, pid = graph(), db.server.process().pid
    db.query("MATCH (node) DETACH DELETE node", write=True)
    monkeypatch.setattr(loading, "BULK_LINKS", 1)
    assert graph() == online
    assert db.server.process().pid != pid
    assert one(db, "SHOW CONSTRAINTS YIELD name RETURN count(name)") == 10


def test_a_routing_address_works(toy):
    with genesift.connect(toy.server.ports.uri.replace("bolt:", "neo4j:"), password=toy.server.password) as routed:
        assert len(routed.sources()) == 3


def test_a_wrong_password_or_address_is_explained_without_the_password(db):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        closed = f"bolt://127.0.0.1:{spare.getsockname()[1]}"
    for uri, message in [
        (db.server.ports.uri, "refused the login"),
        (closed, "does not answer"),
        (closed.replace("bolt:", "neo4j:"), "does not answer"),
        (closed.replace("//", "//neo4j:hunter22@"), "Take the login out"),
        (closed.replace("bolt:", "ftp:"), "scheme"),
    ]:
        with (
            pytest.raises(GenesiftError, match=message) as refusal,
            genesift.connect(uri, password="hunter22") as remote,
        ):
            remote.sources()
        assert "hunter22" not in str(refusal.value)


def test_the_compose_file_is_valid_and_has_no_default_password(monkeypatch):
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(compose[0]) or subprocess.run([*compose, "version"], capture_output=True).returncode:
        pytest.skip("needs Docker Compose")
    command = [
        *compose,
        "--env-file",
        "/dev/null",
        "-f",
        Path(__file__).parents[2] / "docker-compose.yml",
        "config",
        "--format",
        "json",
    ]
    assert subprocess.run(command, capture_output=True).returncode
    monkeypatch.setenv("NEO4J_PASSWORD", "a test password")
    service = json.loads(subprocess.check_output(command))["services"]["neo4j"]
    assert service["image"] == f"neo4j:{jars.NEO4J_VERSION}"
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}


def test_the_server_is_found_and_stopped_without_its_log_or_its_state(toy, cli, monkeypatch):
    server = toy.server
    server.console.unlink()
    (server.folder / "state.json").unlink()
    assert len(cli("sources").table) == 3
    monkeypatch.setattr("genesift.server.local.AFTER_BOLT_SECONDS", 1)
    assert "Neo4j stopped" in cli("db", "stop").out
    monkeypatch.undo()

    # What killed commands left goes at the next start, which does not need to see our marker on the child.
    leftovers = [server.scratch_beside(server.folder.parent / "backup.dump"), server.scratch, server.next_data]
    for folder in leftovers:
        (folder / "half").mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(LocalServer, "process", lambda self: None)
        server.start()
    assert not any(folder.exists() for folder in leftovers)
    server.stop()
    assert "Stopping..." in server.console.read_text()
    assert len(toy.sources()) == 3


def test_a_torn_log_is_set_aside_only_after_a_failed_recovery_and_is_kept(toy, cli):
    server, before = toy.server, contents(toy)
    server.process().kill()
    while server.process():
        pass
    log = max((server.data / "transactions" / "neo4j").glob("neostore.*"), key=lambda path: int(path.suffix[1:]))
    log.write_bytes(torn := log.read_bytes() + b"\x7f" * 300)
    assert recovery.SETTING not in (server.folder / "conf" / "neo4j.conf").read_text()
    assert "transaction log is damaged" in cli("sources").notes
    assert max(server.folder.glob(f"damaged-logs/*/neo4j/{log.name}")).read_bytes() == torn
    assert contents(toy) == before


def test_java_on_windows_gets_its_arguments_in_the_code_page(monkeypatch):
    monkeypatch.setattr(java, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(java, "locale", SimpleNamespace(getencoding=lambda: "cp1252"))
    assert java.as_java_reads("C:/Users/Jörg") == b"C:/Users/J\xf6rg"
    with pytest.raises(GenesiftError, match="path with 'Ł' in it"):
        java.as_java_reads("C:/Users/Łucja")


def test_a_home_whose_server_runs_on_another_host_is_refused(db, cli, monkeypatch):
    pid, host = db.server.process().pid, socket.gethostname()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(socket, "gethostname", lambda: "node-2")
        elsewhere.setattr(type(db.server), "process", lambda _: None)
        elsewhere.setattr(type(db.server), "_adopt_orphan", lambda _: None)
        for command in ("runs", "db start", "db stop"):
            assert re.search(f"runs on the host {host}.*genesift snapshot FILE", cli(*command.split()).error)
        assert host in cli("db", "status").out
    assert db.server.process().pid == pid
