"""Write the knowledge to a file, from which jobs rank without a server."""

from contextlib import suppress
from pathlib import Path

from genesift.errors import GenesiftError, GraphChanged
from genesift.folders import replacing
from genesift.graph.snapshot import Snapshot
from genesift.graph.snapshot_file import write_snapshot
from genesift.model.species import HUMAN
from genesift.model.specs import FilePath
from genesift.notes import progress
from genesift.ranking.modules import Consensus
from genesift.report.destinations import check_folder
from genesift.workflows.inputs.diseases import named_sets, synonyms_of
from genesift.workflows.inputs.hpo import Hpo
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.session import Session, consistent


@consistent
def snapshot(db: Session, file: FilePath, replace: bool) -> Path:
    check_folder(path := Path(file).expanduser())
    if path.exists() and not replace:
        raise GenesiftError(f"{file} exists. Choose another name, or add ‹replace=True›.")
    if not (live := db.pulled()).taxa:
        raise GenesiftError("Nothing is loaded, so there is nothing to write. Run `genesift fetch human` first.")
    with replacing(path.resolve()) as draft, progress("Writing the snapshot"):
        write_snapshot(draft, live, _prepare)
        if db.pulled().sources != live.sources:
            raise GraphChanged("Another command keeps changing the sources. Run this one again when it is done.")
        draft.chmod(draft.stat().st_mode & 0o444)
    return path


def _prepare(snapshot: Snapshot) -> None:
    """All that a ranking with the default sources asks for, and every source's arrays."""
    synonyms_of(snapshot)
    for taxon in snapshot.taxa:
        snapshot.other_names(taxon)
        for assembly in snapshot.genes(taxon).assemblies:
            snapshot.places(taxon, assembly)
        for source in snapshot.ready("network", taxon):
            snapshot.network(source)
        for source in snapshot.ready("modules", taxon):
            snapshot.gene_sets(source)
        for source in snapshot.ready("diseases", taxon):
            snapshot.gene_sets(source)
            named_sets(snapshot, source)
        sources = KnowledgeSources(snapshot, taxon, Consensus.needs)
        Consensus().sources(sources.knowledge())
        sources.telling_sets("go")
        if taxon == HUMAN:
            with suppress(GenesiftError):  # Without HPO, a job that needs it will say so.
                hpo = Hpo.of(snapshot)
                hpo.model(sources.knowledge(), sources.default("mouse-phenotypes"))
                _ = hpo.sources, hpo.vocabulary, hpo.descriptions, hpo.is_matched
