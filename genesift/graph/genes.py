"""Write a change to the gene nodes."""

from genesift.graph.connection import Transaction
from genesift.graph.values import as_maps
from genesift.model.change import GeneChange, Merge


def change_genes(run: Transaction, taxon: int | None, change: GeneChange) -> None:
    if change.renames:
        # Writing this load's links may have made a bare node with the new id already.
        run(
            "load/merge_genes",
            merges=[Merge(new, old, ["id", "sources"])._asdict() for old, new in change.renames.items()],
        )
        run("load/rename_genes", renames=list(map(list, change.renames.items())))
    if change.values:
        rows = [row for genes in change.values for row in as_maps(genes.reset_index())]
        run("load/genes", rows=rows, species=taxon)
    if change.merges:
        run("load/merge_genes", merges=[merge._asdict() for merge in change.merges])
        run("load/merge_ranks", ids=list({merge.new for merge in change.merges}))
    if successors := change.successors:
        earlier = dict(zip(*run("pull/successors")[0], strict=True))
        all_ids = {old: successors.get(new, new) for old, new in earlier.items()} | successors
        moved = {old: new for old, new in all_ids.items() if old != new}
        run("load/successors", old=list(moved), new=list(moved.values()))
