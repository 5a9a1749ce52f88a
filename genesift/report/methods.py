"""A run's methods, as text that can be pasted into a paper. It says what was done, and nothing that was not."""

import re
from dataclasses import dataclass
from typing import Any

from genesift.model.ranking import Ranking
from genesift.model.source import Source
from genesift.ranking.combination import KINDS
from genesift.ranking.registry import FAMILIES
from genesift.report.summary import Summary

TESTS = {
    "DESeq2": "Love, Huber and Anders 2014, Genome Biology 15:550, as implemented in PyDESeq2 "
    "(Muzellec et al. 2023, Bioinformatics 39:btad547)",
    "Cyber-T": "Baldi and Long 2001, Bioinformatics 17:509",
    "limma's moderated t": "Smyth 2004, Stat Appl Genet Mol Biol 3:3, in genesift's own implementation",
}
SOURCES = {
    "genes": "the catalogue of genes",
    "positions": "gene positions",
    "ids": "a map of ids",
    "go": "the Gene Ontology",
    "annotations": "GO annotations",
    "modules": "gene modules",
    "diseases": "disease genes",
    "hpo": "the Human Phenotype Ontology",
    "phenotypes": "the phenotypes of diseases",
    "network": "interactions",
    "tissues": "expression in tissues",
    "constraint": "gene constraint",
}
# The options of `load`, under the names that a source stores.
READ_WITH = {
    "weight": "weighted by its column “{}”",
    "genetic": "with genetic interactions",
    "predicted": "with predicted pairs",
    "diseases": "by its column “{}”",
    "names": "named from a further table",
    "homology": "given to human genes by MGI's homology",
    "assembly": "on {}",
}
SETTINGS = {
    "paired": "Samples were paired by “{}”.",
    "scale": "The values were read as {}.",
    "preprocess": "The arrays were preprocessed by {}.",
    "direction": "The causal gene's own transcript was expected to go {}.",
    "measure": "Each gene's value was the absolute value of its {}.",
    "stat_threshold": "A gene counted as significant if its statistic was beyond ±{}.",
    "min_score": "Interactions with a weight below {} were left out.",
    "unweighted_edge": "Where the networks were combined, an interaction without a weight counted {}.",
    "orthologues": "The modules and diseases were those of {}, mapped through orthologues.",
    "window": "A locus reached {:,} bases from its position.",
    "permutations": "P-values came from {:,} permutations of the values among the genes.",
    "trust": "The expression data failed the check against chance, so the scores were multiplied by {}.",
}
MEASURES = {
    "significant": "log2 ratio if it was significant, and else 0",
    "log2": "log2 ratio",
    "statistic": "statistic",
}


@dataclass(frozen=True, eq=False)
class Methods:
    ranking: Ranking

    @property
    def paragraphs(self) -> list[str]:
        run, summary = self.ranking.run, Summary(self.ranking)
        # A description with a capital says what the method does, and one without says what it is.
        first, rest = run.details.description[:1], run.details.description[1:]
        description = f"which {first.lower()}{rest}" if first.isupper() else first + rest
        method = f"We ranked {summary.genes} with genesift {run.details.version}, by its method “{run.method}” [1],"
        adjusted = [note for note in run.details.notes if note.startswith("The test was adjusted")]
        tests = [f"{test} is described in [{number}]." for number, test in enumerate(run.details.tests, 2)]
        return [
            " ".join([*summary.inputs, *adjusted, *tests, *self._settings()]),
            " ".join([method, f"{description}.", *self._parts(), *self._parameters(), *summary.warnings]),
            f"The reference data were: {'; '.join(map(_described, run.details.sources))}.",
        ]

    @property
    def references(self) -> list[str]:
        details = self.ranking.run.details
        return [details.citation.rstrip("."), *(TESTS[test.removeprefix("paired ")] for test in details.tests)]

    def _settings(self) -> list[str]:
        settings: dict[str, Any] = dict(self.ranking.run.details.settings)
        if "distance" in self.ranking.table:
            settings["window"] = self.ranking.run.details.asked["window"]
        if "measure" in settings:
            settings["measure"] = MEASURES[settings["measure"]]
        sentences = [text.format(settings[name]) for name, text in SETTINGS.items() if name in settings]
        if "permutations" in settings:
            sentences.append(f"Their seed was {settings.get('seed', 0)}.")
        return sentences + ["Genes were ordered by their z-scores against such shuffled values."] * (
            settings.get("rank_by") == "z"
        )

    def _parts(self) -> list[str]:
        details = self.ranking.run.details
        parts = [
            meaning + (f" (weight {weight:g})" if (weight := self._weight(part)) else "")
            for part, meaning in details.parts.items()
        ]
        sentences = [f"A gene's {details.total} was the sum of these parts: {'; '.join(parts)}."] if parts else []
        if "probability" in self.ranking.table:
            among = "the genes of each locus" if "locus" in self.ranking.table else "the ranked genes"
            new = " that were not known" * (self.ranking.seeks_new_genes and "locus" not in self.ranking.table)
            sentences.append(f"Probabilities are the softmax of the scores over {among}{new}.")
        return sentences

    def _weight(self, part: str) -> float | None:
        given = self.ranking.run.parameters
        for kind in (kind for kind in KINDS if part.startswith(f"{kind}_")):
            given, part = {"weights": given.get(f"{kind}_weights")}, part.removeprefix(f"{kind}_")
        weight: float | None = given.get(f"{part}_weight") or (given.get("weights") or {}).get(
            part.removeprefix("part_")
        )
        return weight

    def _parameters(self) -> list[str]:
        """Each under the words of its help. The weights are given with the parts."""
        run = self.ranking.run
        method = FAMILIES[run.details.family].methods.get(run.method) if run.details.family in FAMILIES else None
        helps = {each.name: each.help.partition(":")[0].rstrip(".") for each in method.declared()} if method else {}
        unused = ("min_size", "max_size") if "modules" in run.details.family and self.ranking.modules.empty else ()
        with_parts = ("weights", "_weight") if run.details.parts else ()
        values = [
            f"{helps.get(name, name.replace('_', ' '))} ({('no', 'yes')[value] if isinstance(value, bool) else value})"
            for name, value in run.parameters.items()
            if value is not None and not name.endswith(with_parts) and name not in unused
        ]
        return [f"The parameters were: {'; '.join(values)}."] if values else []


def _described(source: Source) -> str:
    name = source.file if source.file.startswith(source.name) else f"“{source.name}”"
    version = f"version {source.version}" if source.version else "version not recorded"
    _, *cells = re.split(rf"(?:^| )({'|'.join(READ_WITH)})=", source.options)
    options = [READ_WITH[option].format(value) for option, value in zip(cells[::2], cells[1::2], strict=True)]
    about = ", ".join(filter(None, [source.file * (source.file != name), version, *options]))
    return f"{SOURCES.get(source.kind, source.kind.replace('-', ' '))} from {name} ({about})"
