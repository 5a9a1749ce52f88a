"""After any loads, replacements and removals, the knowledge is a fresh load's, and nothing else has been lost."""

import random

import pandas as pd
import pytest
from conftest import emptied
from toy import one

from genesift.errors import GenesiftError

NAMES = ["ALPHA", "BETA", "GAMMA", "DELTA", "EPS", "ZETA", "ETA", "THETA"]
ORDER = ["genes", "positions", "ids", "go", "annotations", "network", "modules", "diseases"]
TERMS = [f"GO:000000{number}" for number in range(1, 8)]
TABLE = pd.DataFrame({"gene": NAMES, "log2fc": [2, 0.1, -1, 4, 0.3, -0.2, 1.5, 0.7]})
NODES = """
MATCH (node:Gene|GOTerm|Module|Disease) WHERE node.genesift_retired IS NULL AND coalesce(node.sources, ['any']) <> []
RETURN node {
  .id, .symbol, .name, .entrez, .ensembl, .aliases, .retired_symbols, .xrefs, .official, .chromosome, .start, .end,
  .species, .alt_ids, .collection
} AS node
"""
LINKS = """
MATCH (source:Source), (a)-[link {source: source.id}]->(b)
WITH *, CASE WHEN link:INTERACTS_WITH AND a.id > b.id THEN [b.id, a.id] ELSE [a.id, b.id] END AS ends
RETURN [source.name, type(link), ends, link.weight, link.evidence, link.network] AS link
"""
ADDITIONS = """
CALL () { MATCH (node) RETURN [key IN keys(node) WHERE key =~ '(note|accession).*' | node[key]]
  + labels(node) AS found
  UNION ALL MATCH ()-[link]->() RETURN [key IN keys(link) WHERE key STARTS WITH 'note' | link[key]] AS found }
UNWIND found AS each RETURN collect(each)
"""


def spelt(draw, count):
    """Genes as files name them: by symbol in any case, by alias, by number or by protein."""
    spellings = [(name, name, name, name.lower(), f"OLD{n}", f"{11 + n}", f"ENSP{n}") for n, name in enumerate(NAMES)]
    return [draw.choice(draw.choice(spellings)) for _ in range(count)]


def catalogue(draw):
    """Genes come and go, symbols move to other ids, and aliases to other genes."""
    rows = [
        (
            9606,
            11 + n + 100 * (draw.random() < 0.25),
            name + "X" * (draw.random() < 0.15),
            f"OLD{draw.choice([n, n, 0])}",
        )
        for n, name in enumerate(NAMES)
        if draw.random() < 0.85
    ]
    return pd.DataFrame(rows, columns=["tax_id", "GeneID", "Symbol", "Synonyms"]).assign(description=draw.choice("xy"))


def ontology(draw):
    """Terms are merged into others, retired or left out."""
    kept = [term for term in TERMS if draw.random() < 0.7 or term == TERMS[0]]
    merged = {term: draw.choice(kept) for term in TERMS if term not in kept and draw.random() < 0.6}
    stanzas = []
    for place, term in enumerate(kept):
        lines = ["[Term]", f"id: {term}", f"name: {draw.choice('ab')} {term}"]
        lines += [f"alt_id: {old}" for old, new in merged.items() if new == term]
        lines += [f"{tag} {draw.choice(kept[:place])}" for tag in ("is_a:", "relationship: part_of") if place]
        stanzas.append("\n".join(lines))
    return "\n\n".join(stanzas) + "\n"


def a_file(draw, kind):
    starts = draw.sample(range(1, 99), 5)
    content = {
        "genes": lambda: catalogue(draw),
        "positions": lambda: pd.DataFrame(
            {"symbol": draw.sample(NAMES, 5), "chromosome": "1", "start": starts, "end": 100}
        ),
        "ids": lambda: (
            "#string_protein_id\tpreferred_name\n"
            + "".join(f"9606.ENSP{n}\t{NAMES[n]}\n" for n in draw.sample(range(8), 5))
        ),
        "go": lambda: ontology(draw),
        "annotations": lambda: pd.DataFrame(
            {"gene": spelt(draw, 9), "GO_ID": draw.choices(TERMS, k=9), "evidence": draw.choices(["IEA", "IDA"], k=9)}
        ),
        "network": lambda: pd.DataFrame(
            {"gene_a": spelt(draw, 14), "gene_b": spelt(draw, 14), "weight": draw.choices([0.2, 0.5, 0.9], k=14)}
        ),
        "modules": lambda: "".join(
            f"SET{n}\t\t" + "\t".join(spelt(draw, n)) + "\n" for n in draw.sample(range(1, 6), 3)
        ),
        "diseases": lambda: pd.DataFrame({"gene": spelt(draw, 5), "disease": draw.choices(["flu", "gout"], k=5)}),
    }[kind]()
    return content if isinstance(content, str) else content.to_csv(index=False)


def knowledge(db):
    nodes = sorted(repr(sorted(node.items())) for node in db.query(NODES)["node"])
    return nodes, sorted(map(repr, db.query(LINKS)["link"]))


class Lab:
    """A database in use, and a record of what should be in it."""

    def __init__(self, db, write, seed):
        self.db, self.write, self.draw = db, write, random.Random(seed)
        self.files, self.runs, self.marks, self.steps = {}, {}, [], []

    def load(self):
        kind, name = (
            self.draw.choice([*ORDER, "genes", "genes", "network", "go"]),
            self.draw.choice(["one", "one", "two"]),
        )
        file = self.write(a_file(self.draw, kind), f"{len(self.steps)}.{kind}")
        self.db.load(kind, file, name=name, species="human", replace=True)
        self.files.pop((kind, name), None)
        self.files[kind, name] = file

    def remove(self):
        if self.files:
            kind, name = self.draw.choice(list(self.files))
            self.db.remove_source(name, kind=kind)
            del self.files[kind, name]

    def rank(self):
        ranking = self.db.rank_network(TABLE, method="heat", species="human")
        self.runs[ranking.name] = ranking.table.to_csv()

    def annotate(self):
        mark = f"Mark{len(self.steps)}"
        genes = "MATCH (node:Gene) WITH node ORDER BY node.id"
        match, change = self.draw.choice(
            [
                (genes, f"SET node:{mark}"),
                (genes + " WHERE node.note IS NULL", "SET node.note = $mark"),
                (genes + " WHERE node.accession IS NULL", "SET node.accession = $mark"),
                (genes, "CREATE (node)-[:SEEN_IN {note: $mark, source: 'lab'}]->(node)"),
                ("MATCH (node:GOTerm|Module|Disease|Source) WHERE node.note IS NULL", "SET node.note = $mark"),
                ("MATCH ()-[node]->() WHERE node.source IS NOT NULL AND node.note IS NULL", "SET node.note = $mark"),
            ]
        )
        pick = "WITH collect(node) AS nodes WHERE nodes <> [] WITH nodes[$place % size(nodes)] AS node"
        place = self.draw.randrange(99)
        if len(self.db.query(f"{match} {pick} {change} RETURN 1", mark=mark, place=place, write=True)):
            self.marks.append(mark)

    def step(self):
        action = self.draw.choice([self.load] * 5 + [self.remove, self.rank, self.annotate, self.annotate])
        self.steps.append(action.__name__)
        try:
            action()
        except GenesiftError as error:
            assert "Neo4j" not in str(error)
        found = one(self.db, ADDITIONS)
        assert [mark for mark in self.marks if found.count(mark) != 1] == [], self.steps


@pytest.mark.parametrize("seed", [0, 1, 104, 131])
def test_any_sequence(db, write, seed, monkeypatch):
    lab = Lab(db, write, seed)
    for _ in range(30):
        lab.step()
    assert {name: db.run(name).table.to_csv() for name in lab.runs} == lab.runs
    assert (
        one(db, "RETURN COUNT { MATCH (run)-[:RANKED]->(gene) WITH run, gene, count(*) AS n WHERE n > 1 RETURN 1 }")
        == 0
    )
    found = knowledge(db)

    # A file that stays loaded may no longer pass for a first load, if most of its genes have left the catalogue.
    monkeypatch.setattr("genesift.loader.planning.planner.check_share", lambda *arguments: None)
    emptied(db)
    for (kind, name), file in sorted(lab.files.items(), key=lambda item: ORDER.index(item[0][0])):
        try:
            db.load(kind, file, name=name, species="human")
        except GenesiftError as error:
            assert "need the ontology" in str(error) or "no row is left" in str(error)
    assert found == knowledge(db)
    assert found[0]
