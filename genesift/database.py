"""The object that `genesift.connect()` returns.

Each method checks its arguments and calls a workflow, which it imports only then, so that commands start quickly.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import pandas as pd

from genesift.model import specs
from genesift.model.answer import Answer
from genesift.model.explanation import Explanation
from genesift.model.parameters import COUNT, FILE, FLAG, GENES, PATH, SEED, TEXT, Domain, list_of, or_else
from genesift.model.ranking import Ranking
from genesift.model.source import Source
from genesift.workflows import requests
from genesift.workflows.session import Session
from genesift.workflows.signatures import checked, takes

if TYPE_CHECKING:
    from genesift.evaluation.placings import Placings
    from genesift.workflows.benchmark.knockouts import KnockoutBenchmark
    from genesift.workflows.load.fetching import Fetched
    from genesift.workflows.load.files import Loaded

Text: TypeAlias = Annotated[str, TEXT]
MaybeText: TypeAlias = Annotated[str | None, TEXT]
Flag: TypeAlias = Annotated[bool, FLAG]
Count: TypeAlias = Annotated[int, COUNT]
FilePath: TypeAlias = Annotated[specs.FilePath, PATH]
Species: TypeAlias = Annotated[str | int | None, TEXT]
RUN = or_else(TEXT, "a run's name or file, or a Ranking", lambda value: isinstance(value, Ranking | PathLike))
AnyRun: TypeAlias = Annotated[specs.FilePath | Ranking | None, RUN]


class Genesift(Session):
    """A genesift database. Whatever takes a file also takes a DataFrame, and bad input raises `GenesiftError`.

    Examples
    --------
    >>> with genesift.connect() as db:
    ...     ranking = db.rank_network("deseq2.csv", region="chr10:110Mb-125Mb")
    ...     print(db.explain(ranking.table["gene"][0]))
    """

    @checked
    def fetch(
        self,
        species: Annotated[str | int, TEXT],
        *,
        only: Annotated[str | Sequence[str], list_of(TEXT)] = (),
        update: Flag = False,
    ) -> "Fetched":
        """Download and load a species' genes, GO, modules, disease genes and networks.

        Parameters
        ----------
        species : str or int
            A name, such as "human", or an NCBI taxon id.
        only : list of str
            Fetch just these sources.
        update : bool
            Download again, and replace what is loaded.

        Returns
        -------
        Fetched
            What was `loaded`, and what `failed` and why.
        """
        from genesift.workflows.load.fetching import fetch

        return fetch(self, species, only, update)

    @takes(requests.LoadRequest)
    def load(self, request: requests.LoadRequest) -> "Loaded":
        """Load one file of knowledge. All of it is checked before the graph is touched.

        Returns
        -------
        Loaded
            The `source`, how many rows were `kept`, the `dropped` rows, and whether the graph `changed`.
        """
        from genesift.workflows.load.files import load_all

        return load_all(self, [request])[0]

    def sources(self) -> pd.DataFrame:
        """List the loaded files. One whose load was interrupted is `incomplete`, and is never ranked on."""
        from genesift.workflows.load.sources import sources

        return sources(self)

    @checked
    def remove_source(self, name: Text, *, kind: MaybeText = None, species: Species = None) -> Source:
        """Remove one source, and all that it alone brought. Stored runs keep their scores.

        Parameters
        ----------
        name : str
            As `sources` shows it.
        kind, species : str, optional
            Needed only where several sources have that name.
        """
        from genesift.workflows.load.sources import remove_source

        return remove_source(self, name, kind, species)

    @checked
    def set_default(self, name: Text, *, kind: MaybeText = None, species: Species = None) -> Source:
        """Make a network, or a collection of modules, the one that its species is ranked on.

        Parameters
        ----------
        name : str
            As `sources` shows it.
        kind, species : str, optional
            Needed only where several sources have that name.
        """
        from genesift.workflows.load.sources import set_default

        return set_default(self, name, kind, species)

    @checked
    def ids(
        self, file: Annotated[specs.Genes, GENES], *, species: Species = None, network: MaybeText = None
    ) -> pd.DataFrame:
        """Show each id's gene, how it matched, and whether it is in the network.

        Parameters
        ----------
        file : path, DataFrame or list
            A list of genes, a table of results or a matrix.
        species : str or int, optional
            Needed only where several fit.
        network : str, optional
            The network to check, by default the species' own.
        """
        from genesift.workflows.explain.ids import ids

        return ids(self, file, species, network)

    @takes(requests.DifferentialRequest)
    def differential(self, request: requests.DifferentialRequest) -> pd.DataFrame:
        """Test each gene, by DESeq2 or Cyber-T. The database is not used.

        Returns
        -------
        DataFrame
            A row for each row of the matrix, under its own ids.
        """
        from genesift.workflows.rank.differential import differential

        return differential(request)

    @takes(requests.GenesRequest)
    def rank_genes(self, request: requests.GenesRequest) -> Ranking | Any:
        """Rank genes from all the evidence at hand: a patient's phenotype, expression, and known genes.

        Returns
        -------
        Ranking
            Or a list of them, in order of file name, if `phenotype` is a folder of phenopackets.
        """
        from genesift.workflows.rank.genes import rank_genes

        return rank_genes(self, request)

    @takes(requests.NetworkRequest)
    def rank_network(self, request: requests.NetworkRequest) -> Ranking | Any:
        """Rank the genome, or some candidates, by how each gene and its neighbours respond.

        `method` is a name, with its parameters beside it, or a method such as `Heat(alpha=0.3)`.

        Returns
        -------
        Ranking
            Or a list of them, if `contrast` is "all" or a list.
        """
        from genesift.workflows.rank.network import rank_network

        rankings = rank_network(self, request)
        return rankings if request.asks_for_several else rankings[0]

    @takes(requests.ModuleRequest)
    def rank_modules(self, request: requests.ModuleRequest) -> Ranking:
        """Rank the genome, or some candidates, from a disease's known genes, with or without a cohort.

        `method` is a name, with its parameters beside it, or a method such as `Mgogp(rounds=10)`.

        Returns
        -------
        Ranking
        """
        from genesift.workflows.rank.modules import rank_modules

        return rank_modules(self, request)

    @checked
    def similarity(self, gene: Text, other: MaybeText = None, *, species: Species = None, top: Count = 20) -> Answer:
        """Measure the GO similarity of two genes, or find the genes that are most similar to one.

        Parameters
        ----------
        gene, other : str
            Symbols or ids.
        species : str or int, optional
            Needed only where several fit.
        top : int
            How many similar genes to show.

        Returns
        -------
        Answer
            With the sections "similarity" and, for two genes, "terms".
        """
        from genesift.workflows.explain.similarity import similarity

        return similarity(self, gene, other, species, top)

    def runs(self) -> pd.DataFrame:
        """List the stored runs, newest first."""
        from genesift.workflows.explain.runs import list_runs

        return list_runs(self)

    @checked
    def run(self, name: AnyRun = None) -> Ranking:
        """Open a stored run, or one that `export` saved.

        Parameters
        ----------
        name : str or path, optional
            Its name, or its file. By default the newest.
        """
        from genesift.workflows.explain.runs import open_run

        return open_run(self, name)

    @checked
    def describe_run(self, name: AnyRun = None) -> Answer:
        """Show a run's notes and provenance.

        Parameters
        ----------
        name : str or Ranking, optional
            By default the newest.

        Returns
        -------
        Answer
            With the sections "genes", "parameters" and "sources".
        """
        from genesift.workflows.explain.runs import describe_run

        return describe_run(self.run(name))

    @checked
    def compare_runs(
        self,
        first: Annotated[specs.FilePath | Ranking, RUN],
        second: Annotated[specs.FilePath | Ranking, RUN],
        *,
        top: Count = 20,
    ) -> Answer:
        """Show how well two runs agree.

        Parameters
        ----------
        first, second : str or Ranking
        top : int
            How many of each run's best genes to show.

        Returns
        -------
        Answer
            With the section "genes", which has their ranks in both.
        """
        from genesift.workflows.explain.runs import compare_runs

        return compare_runs(self, self.run(first), self.run(second), top)

    @checked
    def store_run(
        self,
        run: Annotated[specs.FilePath | Ranking, RUN],
        *,
        name: Annotated[str | None, specs.NAME] = None,
        replace_run: Flag = False,
    ) -> Ranking:
        """Store a run that was saved, or ranked without being stored.

        Parameters
        ----------
        run : path or Ranking
        name : str, optional
            By default its own.
        replace_run : bool
            Replace another run of that name.
        """
        from genesift.workflows.rank.storing import store_later

        return store_later(self, self.run(run), name, replace_run)

    @checked
    def delete_run(self, name: Text) -> None:
        """Delete a run. If it was its method's newest, the genes show the one before it again.

        Parameters
        ----------
        name : str
        """
        from genesift.workflows.explain.runs import delete_run

        delete_run(self, name)

    @checked
    def explain(self, gene: Text, run: AnyRun = None, *, top: Count = 10) -> Explanation:
        """Show why a gene ranks where it does, or why it was not ranked.

        Parameters
        ----------
        gene : str
            A symbol or an id.
        run : str or Ranking, optional
            By default the newest.
        top : int
            How many neighbours to show.

        Returns
        -------
        Explanation
            The gene's `rank`, `probability` and `reason`, and those sections that the run has, of "parts", "terms",
            "neighbours", "module", "partners", "shared" and "nearest".
        """
        from genesift.workflows.explain.gene import explain

        return explain(self, gene, self.run(run), top)

    @checked
    def report(self, out: FilePath, run: AnyRun = None, *, top: Count = 25, overwrite: Flag = False) -> Path:
        """Write a run as one HTML file that needs no network.

        Parameters
        ----------
        out : path
        run : str or Ranking, optional
            By default the newest.
        top : int
            How many genes to draw, and to list on paper.
        overwrite : bool
            Replace a file that is not an earlier output of this kind.
        """
        from genesift.workflows.explain.report import report

        return report(self, out, self.run(run), top, overwrite)

    @checked
    def export(self, out: FilePath, run: AnyRun = None, *, top: Count = 100, overwrite: Flag = False) -> Path:
        """Write a run as a table, as a subnetwork for Cytoscape, or whole.

        Parameters
        ----------
        out : path
            Its ending chooses the format: .tsv, .csv, .xlsx, .graphml or, for the whole run, .run.
        run : str or Ranking, optional
            By default the newest.
        top : int
            How many genes the subnetwork holds.
        overwrite : bool
            Replace a file that is not an earlier output of this kind.
        """
        from genesift.workflows.explain.files import export

        return export(self, out, self.run(run), top, overwrite)

    @checked
    def query(
        self,
        cypher: Text,
        parameters: Annotated[Mapping[str, Any] | None, Domain("a mapping", lambda given: {**given})] = None,
        /,
        *,
        write: Flag = False,
        **more: object,
    ) -> pd.DataFrame:
        """Run a query of the library, or any Cypher.

        Parameters
        ----------
        cypher : str
            The query, or a name from `queries`.
        parameters, **more
            The query's parameters.
        write : bool
            Allow the query to change the graph.
        """
        from genesift.workflows.explain.queries import query

        return query(self, cypher, {**(parameters or {}), **more}, write)

    def queries(self) -> pd.DataFrame:
        """List the library: each query's name, purpose and parameters, the optional ones in brackets."""
        from genesift.workflows.explain.queries import queries

        return queries()

    def py2neo(self) -> Any:
        """Open a py2neo `Graph` on the same database. It needs the extra `py2neo`."""
        from genesift.workflows.explain.queries import py2neo_graph

        return py2neo_graph(self)

    @takes(requests.KnockoutRequest)
    def benchmark_knockouts(self, request: requests.KnockoutRequest) -> "KnockoutBenchmark":
        """Rank each knocked-out gene among its 100 nearest, for every method, measure, network and parameter given.

        Returns
        -------
        KnockoutBenchmark
            The `summary`, each experiment's `ranks`, and the points of the `roc` curves.
        """
        from genesift.workflows.benchmark.knockouts import benchmark_knockouts

        return benchmark_knockouts(self, request)

    @checked
    def fit_blend(
        self,
        manifest: Annotated[specs.File, FILE],
        *,
        network: Text = "",
        species: Species = None,
        seed: Annotated[int, SEED] = 0,
    ) -> str:
        """Fit the weights of `blend` on loss-of-function experiments.

        Parameters
        ----------
        manifest : path or DataFrame
            As for `benchmark_knockouts`.
        network : str
            By default the species' own. "a+b" combines two.
        species : str or int, optional
            Use only this species' experiments.
        seed : int

        Returns
        -------
        str
            The text of a file for the parameter `weights`.
        """
        from genesift.workflows.benchmark.knockouts import fit_blend

        return fit_blend(self, requests.KnockoutRequest(manifest, species=species, seed=seed), network)

    @takes(requests.DiseaseRequest)
    def benchmark_diseases(self, request: requests.DiseaseRequest) -> pd.DataFrame:
        """Hide some of a disease's known genes, rank with the rest, and see where the hidden ones land.

        A `manifest` lists several diseases, in a column `disease`, with or without `expression` and `samples`.

        Returns
        -------
        DataFrame
            A row for each disease and each method or control.
        """
        from genesift.workflows.benchmark.diseases import benchmark_diseases

        return benchmark_diseases(self, request)

    @takes(requests.DiseaseRequest)
    def fit_consensus(self, request: requests.DiseaseRequest) -> str:
        """Fit the weights of `consensus` on the diseases of a manifest.

        Returns
        -------
        str
            The text of a file for the parameter `weights`.
        """
        from genesift.workflows.benchmark.diseases import fit_consensus

        return fit_consensus(self, request)

    @takes(requests.LaterGenesRequest)
    def benchmark_later_genes(self, request: requests.LaterGenesRequest) -> "Placings":
        """Give each phenotype's known genes, and see where the genes that were discovered later land.

        Returns
        -------
        Placings
            The `summary`, with a row for each method or control, and each later gene's `ranks`.
        """
        from genesift.workflows.benchmark.later_genes import benchmark_later_genes

        return benchmark_later_genes(self, request)

    @takes(requests.LaterGenesRequest)
    def fit_on_later_genes(self, request: requests.LaterGenesRequest) -> str:
        """Fit the weights of `consensus` on genes that were discovered later.

        Returns
        -------
        str
            The text of a file for the parameter `weights`.
        """
        from genesift.workflows.benchmark.later_genes import fit_on_later_genes

        return fit_on_later_genes(self, request)

    @takes(requests.PatientsRequest)
    def benchmark_patients(self, request: requests.PatientsRequest) -> "Placings":
        """Rank the genome for each solved patient, and see where the right gene lands.

        Returns
        -------
        Placings
            The `summary`, with a row for each set of patients and each method or control, and each patient's `ranks`.
        """
        from genesift.workflows.benchmark.patients import benchmark_patients

        return benchmark_patients(self, request)

    @takes(requests.PatientsRequest)
    def fit_on_patients(self, request: requests.PatientsRequest) -> str:
        """Fit the weights with which `rank_genes` scores a phenotype.

        Returns
        -------
        str
            The text of a file for the parameter `weights`.
        """
        from genesift.workflows.benchmark.patients import fit_on_patients

        return fit_on_patients(self, request)

    @checked
    def snapshot(self, file: FilePath, *, replace: Flag = False) -> Path:
        """Write all that rankings need to one read-only file, for `connect(snapshot=file)`.

        Parameters
        ----------
        file : path
        replace : bool
            Overwrite the file if it exists.
        """
        from genesift.workflows.administer.snapshots import snapshot

        return snapshot(self, file, replace)

    @checked
    def backup(self, file: FilePath, *, replace: Flag = False) -> Path:
        """Write the whole local database to one file. The server stops for as long as that takes.

        Parameters
        ----------
        file : path
        replace : bool
            Overwrite the file if it exists.
        """
        from genesift.workflows.administer.backups import backup

        return backup(self, file, replace)

    @checked
    def restore(self, file: FilePath, *, replace: Flag = False) -> None:
        """Put a backup in place of the local database.

        Parameters
        ----------
        file : path
        replace : bool
            Overwrite a database that is not empty.
        """
        from genesift.workflows.administer.backups import restore

        restore(self, file, replace)
