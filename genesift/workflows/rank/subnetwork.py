"""The edges among a run's best genes, for its figure and for Cytoscape."""

import numpy as np
import pandas as pd
from scipy.sparse import triu

from genesift.arrays import Integers
from genesift.genes.index import Genes
from genesift.reasons.neighbours import shared_neighbours
from genesift.workflows.inputs.networks import ChosenNetwork

SHARED_NEIGHBOURS = 10


def edges_of(
    best: pd.DataFrame, positions: Integers, genes: Genes, chosen: ChosenNetwork, shared: bool
) -> pd.DataFrame:
    """`best` are rows of a ranking, whose genes are now at these `positions`. They keep the run's ids and symbols.

    With `shared`, there are also the edges to a few neighbours that several of them have.
    """
    has_edges = (positions >= 0) & (positions < chosen.network.size)
    nodes, adjacency = positions[has_edges], chosen.network.adjacency
    more = shared_neighbours(adjacency, nodes, SHARED_NEIGHBOURS * shared)
    ids = np.r_[best["id"].to_numpy(object)[has_edges], genes.index[more].to_numpy(object)]
    symbols, nodes = np.r_[best["gene"].to_numpy(object)[has_edges], genes.symbols[more]], np.r_[nodes, more]
    among = triu(adjacency[nodes][:, nodes]).tocsr()[: has_edges.sum()].tocoo()
    start, end = among.row, among.col
    held = {name: np.asarray(part[nodes[start], nodes[end]]) > 0 for name, part in chosen.parts.items() if len(start)}
    networks = [", ".join(name for name in held if held[name][edge]) for edge in range(len(start))]
    columns = {"start": ids[start], "end": ids[end], "start_gene": symbols[start], "end_gene": symbols[end]}
    return pd.DataFrame(columns | {"weight": among.data, "networks": np.array(networks, dtype=object)})
