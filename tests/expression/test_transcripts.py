from pathlib import Path

import numpy as np
import pandas as pd

from genesift.expression.transcripts import length_scaled_counts


def test_equals_tximport():
    table = pd.read_csv(Path(__file__).parent / "fixtures" / "tximport.r.tsv", sep="\t")
    counts, lengths, expected = (table.filter(like=name).to_numpy() for name in ("count", "length", "expected"))
    gene = table["gene"].to_numpy()
    np.testing.assert_allclose(length_scaled_counts(counts, lengths, gene)[gene], expected, rtol=1e-8)


def test_a_switch_to_a_longer_transcript_is_no_change():
    """Gene 0 has 100 molecules in both samples, of 1 kb in one and of 3 kb in the other."""
    counts = np.array([[100, 0], [0, 300], [500, 500.0]])
    scaled = length_scaled_counts(counts, np.array([[1000, 1000], [3000, 3000], [2000, 2000.0]]), np.array([0, 0, 1]))
    np.testing.assert_allclose(scaled[0] / scaled[1], [0.4, 0.4])
