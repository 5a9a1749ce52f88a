"""Writes the files in this folder. Run it here, with genesift 0.1.0 (commit adae36e) installed, and no other.

`home.tar.xz` is a home folder and `backup.dump` its backup. `expected.json` is what that release read from them.
"""

import json
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import genesift

random = np.random.default_rng(0)
symbols = [f"G{number}X" for number in range(60)]
genes = pd.DataFrame({"tax_id": 9606, "GeneID": range(101, 161), "Symbol": symbols, "description": "made up"})
starts = np.arange(1, 61) * 100_000
positions = pd.DataFrame({"symbol": symbols, "chromosome": 1, "start": starts, "end": starts + 9000})
edges = pd.DataFrame(random.choice(symbols, (200, 2)), columns=["gene_a", "gene_b"]).assign(weight=0.7)
table = pd.DataFrame({"gene": symbols, "log2fc": random.normal(size=60).round(3), "pvalue": random.random(60) ** 4})
sheet = pd.DataFrame({"sample": [f"s{number}" for number in range(12)], "group": ["tumour", "normal"] * 6})
means = np.outer(random.uniform(50, 900, 60), np.ones(12))
means[:15, ::2] *= 4
counts = pd.DataFrame(random.negative_binomial(30, 30 / (30 + means)), symbols, sheet["sample"].tolist())
texts = {
    "go": "".join(f"[Term]\nid: GO:000000{n}\nname: term {n}\n" + "is_a: GO:0000001\n" * (n > 1) for n in range(1, 8)),
    "annotations": "gene,GO_ID\n"
    + "".join(f"{gene},GO:000000{n}\n" for gene in symbols for n in random.integers(2, 8, 2)),
    "modules": "".join(f"SET_{n}\t\t" + "\t".join(symbols[n * 10 : n * 10 + 20]) + "\n" for n in range(5)),
    "diseases": "gene,disease\n" + "".join(f"{gene},flu\n" for gene in symbols[:6]),
}
ANALYST = """
MATCH (a:Gene {symbol: 'G1X'}), (b:Gene {symbol: 'G2X'}), (run:Run {name: 'heat'})
SET a:Favourite, a.note = 'sequence it', run.comment = 'for the paper'
CREATE (:Patient {id: 'P1'})-[:CARRIES {zygosity: 'het'}]->(a), (a)-[:RESEMBLES {why: 'by eye'}]->(b)
"""

with tempfile.TemporaryDirectory() as folder, genesift.connect(home=Path(folder, "home")) as db:
    for kind, frame in {"genes": genes, "positions": positions, "network": edges}.items():
        db.load(kind, frame, name=kind)
    for kind, text in texts.items():
        Path(folder, kind).write_text(text)
        db.load(kind, Path(folder, kind))
    cohort = {"expression": counts, "samples": sheet, "case": "tumour", "control": "normal"}
    db.rank_network(table, method="heat", region="1:1Mb-3Mb", permutations=20, name="heat")
    db.rank_network(**cohort, name="blend")
    db.rank_modules(disease="flu", name="consensus")
    db.rank_modules(**cohort, disease="flu", method="mgogp", rounds=3, name="mgogp")
    db.query(ANALYST, write=True)
    expected = {"table": table.to_dict("list"), "runs": {}}
    for name in db.runs()["name"]:
        run = db.run(name)
        expected["runs"][name] = {
            "tables": {key: each.to_csv(index=False) for key, each in run.tables.items()},
            "parameters": run.parameters.to_csv(index=False),
            "provenance": run.provenance.to_csv(index=False),
            "notes": run.run.details.notes,
            "explanation": repr(db.explain("G12X", name)),
        }
    expected["counts"] = db.query("RETURN [COUNT { () }, COUNT { ()-->() }]").iloc[0, 0]
    Path("expected.json").write_text(json.dumps(expected, indent=1) + "\n")
    db.backup("backup.dump", replace=True)
    db.server.stop()
    with tarfile.open("home.tar.xz", "w:xz") as archive:
        for part in ("neo4j/data", "neo4j/password", "cache"):
            archive.add(db.home / part, part)
