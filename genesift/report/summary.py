"""A report's first screen, in words: the question, the input, the answer and how sure it is."""

from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from genesift.model.marks import KNOWN, Changes, compared_genes
from genesift.model.parameters import TEXT, list_of
from genesift.model.ranking import Ranking
from genesift.model.species import name_of
from genesift.ranking.odds import NO_SIGNAL
from genesift.wording import counted, joined, percent

SURE, LIKELY = 0.8, 0.5
ANSWERS = 3
ROLES = ("candidates", "known genes", "samples", "chip")


@dataclass(frozen=True, eq=False)
class Summary:
    ranking: Ranking

    @property
    def question(self) -> str:
        tables, settings = self.ranking.tables, self.ranking.run.details.settings
        evidence = [
            *["the patient's phenotype"] * ("patient" in tables),
            *["the change in expression"] * ("expression" in tables),
            *[f"the known genes of {settings.get('disease')}"] * ("known" in self.ranking.table),
        ]
        among = f"of {self.candidates}" if "locus" in settings else f"of {self.genes}"
        if self.ranking.seeks_new_genes:
            return f"Which {among} are most like {evidence[0]}?"
        return f"Which {among} best {'explains' if len(evidence) == 1 else 'fits'} {joined(evidence)}?"

    @property
    def genes(self) -> str:
        return counted(self.ranking.run.details.genes, f"{name_of(self.ranking.run.species)} gene")

    @property
    def candidates(self) -> str:
        return f"the {counted(self.ranking.run.details.genes, 'candidate')}"

    @property
    def inputs(self) -> list[str]:
        """A sentence for each kind of evidence, and for the candidates."""
        tables, details = self.ranking.tables, self.ranking.run.details
        settings, sentences = details.settings, []
        if "patient" in tables:
            excluded = tables["patient"]["excluded"]
            also = f" and {excluded.sum():,} excluded" * bool(excluded.any())
            sentences.append(
                f"The patient had {(~excluded).sum():,} observed{also} terms of the Human Phenotype Ontology."
            )
        if changes := Changes.of(tables):
            sentences.append(self._expression(changes))
        if "known" in self.ranking.table:
            known = counted((compared_genes(tables)["mark"] == KNOWN).sum(), "known gene")
            sentences.append(f"We took {known} from {self._files('known genes') or self._collections()}.")
        if "locus" in settings:
            files = self._files("candidates")
            given = f" ({files})" * bool(files and files not in settings["locus"])
            where = "" if settings["locus"].startswith(("a list", "the ")) else "the genes in "
            assembly = f", on {settings['assembly']}" if "assembly" in settings else ""
            sentences.append(f"The candidates were {where}{settings['locus']}{given}{assembly}.")
        return sentences

    @property
    def answers(self) -> pd.DataFrame:
        """The best genes that were sought. With loci, the surest winners."""
        table = self.ranking.table
        if "locus" in table:
            winners = table[table["locus_rank"] == 1]
            return (winners.nlargest(ANSWERS, "probability") if "probability" in table else winners).head(ANSWERS)
        return (table[~table["known"]] if self.ranking.seeks_new_genes else table).head(ANSWERS)

    @property
    def warnings(self) -> list[str]:
        """What must be read before the answer is trusted."""
        return [note for note in self.ranking.run.details.notes if NO_SIGNAL in note or note.startswith("Look first")]

    @property
    def confidence(self) -> list[str]:
        table, notes = self.ranking.table, self.ranking.run.details.notes
        checks = [note for note in notes if note.startswith(("Hidden in turn", "With fewer")) and NO_SIGNAL not in note]
        if "probability" not in table:
            return ["This method gives an order and no probability, so it cannot say how sure it is.", *checks]
        if "locus" in table:
            chances = table["probability"][table["locus_rank"] == 1]
            sure = f"In {(chances >= LIKELY).sum():,} of {len(chances):,} loci, one gene is more likely than not."
            return [sure, "That assumes that each locus holds one gene that is sought.", *checks]
        best, chances = self.answers.iloc[0], table["probability"].sort_values(ascending=False)
        verdict = (
            "Fairly sure" if best["probability"] >= SURE else "Likely" if best["probability"] >= LIKELY else "Not sure"
        )
        among = "the new genes" if self.ranking.seeks_new_genes else "those ranked"
        chance = f"the chance that it is {best['gene']} is {percent(best['probability'])}"
        sentences = [f"{verdict}. If the gene sought is among {among}, {chance}."]
        if (needed := int((chances.cumsum() < SURE).sum()) + 1) > 1:
            sentences.append(f"It takes the best {needed:,} to reach {SURE:.0%}.")
        return [*sentences, *checks]

    def _expression(self, changes: Changes) -> str:
        details, changed = self.ranking.run.details, changes.table["change"].notna().sum()
        settings, source = details.settings, self._files(None) or "a table"
        outcome = f"{changed:,} of {len(changes.table):,} genes changed ({changes.rule})."
        if details.tests:
            sides = (list_of(TEXT).read(settings[side]) for side in ("case", "control"))
            groups = " with ".join(joined([f"“{name}”" for name in side]) for side in sides)
            return f"We compared {groups} in {source}, by {joined(details.tests)}. {outcome}"
        contrast = f", for the contrast {settings['contrast']}" if "contrast" in settings else ""
        return f"We read the results of a test from {source}{contrast}. {outcome}"

    def _files(self, role: str | None) -> str:
        """The inputs that had this role, or else that of the expression, which has none and comes last."""
        names = [PurePath(name).name for name in self.ranking.run.details.inputs]
        if role is None:
            return "".join([name for name in names if not name.endswith(tuple(f" ({each})" for each in ROLES))][-1:])
        return joined([name.removesuffix(f" ({role})") for name in names if name.endswith(f" ({role})")])

    def _collections(self) -> str:
        details = self.ranking.run.details
        return f"the loaded collections, for {details.settings.get('disease')}"
