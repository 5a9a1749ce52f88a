import pickle
import re
import time
from dataclasses import dataclass

import neo4j
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from toy import TABLE, scores

import genesift
from genesift.graph import cache
from genesift.graph.cache import cached
from genesift.graph.snapshot import GeneSets

SETS = GeneSets(pd.DataFrame({"id": ["a", "é"], "size": [1, 2]}), csr_array(np.array([[0, 0.5, 0], [1, 0, 2]])))


def fail():
    raise AssertionError("This should have come from the cache.")


def test_a_value_comes_back_whole_whatever_its_class_is_called(tmp_path):
    @dataclass
    class Renamed:
        table: pd.DataFrame
        membership: csr_array

    cached(tmp_path, "key", "1", GeneSets, lambda: SETS)
    found = cached(tmp_path, "key", "1", Renamed, fail)
    pd.testing.assert_frame_equal(found.table, SETS.table)
    assert (found.membership != SETS.membership).nnz == 0
    assert found.membership.data.flags.writeable


@pytest.mark.parametrize("content", [b"", b"\xc1", pickle.dumps(SETS), b"\x80", b"\xc7\x02\x01no", b"\xc7\x02\x03no"])
@pytest.mark.parametrize("checksum_fits", [True, False])
def test_what_cannot_be_read_is_a_miss(tmp_path, content, checksum_fits):
    cached(tmp_path, "key", "1", GeneSets, lambda: SETS)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:16] + cache._checksum(content if checksum_fits else b"other") + content)
    assert cached(tmp_path, "key", "1", GeneSets, lambda: SETS).table["id"].tolist() == ["a", "é"]
    assert cached(tmp_path, "key", "1", GeneSets, fail).membership.nnz == 3


def test_a_bookmark_of_unknown_form_is_slower_but_never_stale(toy, write, monkeypatch):
    monkeypatch.setattr("genesift.graph.version.ONE_GRAPH", re.compile(b"another layout"))
    version = toy.pulled().version
    assert "FB:" in version
    assert toy.pulled().version == version
    before = scores(toy.rank_network(write(TABLE), method="heat"))
    assert toy.pulled().version != version
    toy.query("MATCH ()-[edge:INTERACTS_WITH {weight: 0.2}]->() SET edge.weight = 1", write=True)
    assert scores(toy.rank_network(write(TABLE), method="heat"))["BETA"] > before["BETA"]


def test_a_folder_keeps_what_was_used_last_up_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER_LIMIT", 20_000)
    for key in ("first", "second", "first", "third"):
        cached(tmp_path, key, "1", np.ndarray, lambda: np.zeros(1000))
        time.sleep(0.02)
    assert len(list(tmp_path.iterdir())) == 2
    assert len(cached(tmp_path, "first", "1", np.ndarray, fail)) == 1000


def test_a_user_who_cannot_stamp_gets_a_version_of_their_connection(toy, monkeypatch):
    monkeypatch.setattr("genesift.graph.version._stamp", lambda *arguments: False)
    toy.query("CREATE (:Patient)", write=True)
    with genesift.connect() as other:
        assert other.pulled().version == other.pulled().version != toy.pulled().version


def test_pulls_and_queries_wait_for_the_last_transaction(toy, write, monkeypatch):
    opened, session = [], neo4j.Driver.session

    def recorded(driver, **settings):
        opened.append(settings["bookmarks"])
        return session(driver, **settings)

    toy.query("MATCH ()-[edge:INTERACTS_WITH]->() SET edge.weight = 1", write=True)
    snapshot = toy.pulled()
    monkeypatch.setattr(neo4j.Driver, "session", recorded)
    snapshot.network(snapshot.default("network", 9606))
    assert len(opened) > 3 and all(opened)
    toy.query("RETURN 1")
    assert opened[-1].raw_values == opened[0].raw_values
