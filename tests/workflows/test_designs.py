"""Covariates and pooled groups, against R's DESeq2 and limma. `make_covariates.R` wrote the fixtures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesift.errors import GenesiftError
from genesift.workflows.administer.demo import EXAMPLE

FIXTURES = Path(__file__).parents[1] / "expression" / "fixtures"
SHEET = pd.read_csv(FIXTURES / "covariates.samples.tsv.gz", sep="\t")
DESIGNS = {
    "all": {"covariate": ["batch", "Sex", "age"]},
    "batch": {"covariate": "batch"},
    "paired": {"covariate": "age", "paired": "patient"},
}


@pytest.fixture
def test(in_memory):
    def run(values="arrays", sheet=SHEET, case=("mild", "severe"), **options):
        matrix = FIXTURES / f"covariates.{values}.tsv.gz"
        return in_memory.differential(matrix, samples=sheet, case=case, control="control", **options)

    return run


def from_r(design, values):
    table = pd.read_csv(FIXTURES / "covariates.r.tsv.gz", sep="\t")
    return table[(table["design"] == design) & (table["values"] == values)].reset_index(drop=True)


@pytest.mark.parametrize("design", DESIGNS)
def test_arrays_agree_with_limma(test, design):
    columns = ["log2fc", "statistic", "pvalue", "padj"]
    np.testing.assert_allclose(
        test(**DESIGNS[design])[columns], from_r(design, "arrays")[columns], rtol=1e-4, atol=1e-9
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_counts_agree_with_deseq2(test, design):
    ours, theirs = test("counts", **DESIGNS[design]), from_r(design, "counts")
    assert (ours["log2fc"] - theirs["log2fc"]).abs().quantile(0.99) < 0.01
    assert (ours["statistic"] - theirs["statistic"]).abs().quantile(0.95) < 0.1
    assert ours["pvalue"].isna().tolist() == theirs["pvalue"].isna().tolist()
    called, expected = ours["padj"] <= 0.05, theirs["padj"] <= 0.05
    assert (called & expected).sum() / (called | expected).sum() >= 0.98


def test_a_sheet_as_people_type_it(test):
    expected = test(covariate=["batch", "sex", "age"])
    typed = SHEET.assign(
        day=SHEET["batch"],
        sex=np.where(SHEET.index % 3, SHEET["sex"], SHEET["sex"].str.lower()),
        age=[f"{age // 10},{age % 10}" for age in SHEET["age"]],
    )
    pd.testing.assert_frame_equal(
        test(sheet=typed[::-1], case="Mild, severe", covariate=["day", "sex", "age"]), expected
    )
    assert not np.allclose(test(covariate=["batch:number", "sex", "age"])["log2fc"], expected["log2fc"])


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"site": SHEET["group"].str[0]}, {"covariate": ["age", "site"]}, "confounded: 'site' and the groups cannot"),
        ({}, {"covariate": ["age", "sex"], "paired": "patient"}, "confounded: 'patient' and 'sex' cannot"),
        ({"months": SHEET["age"] * 12}, {"covariate": ["age", "sex", "months"]}, "'age' and 'months' cannot"),
        ({"site": "Oslo"}, {"covariate": "site"}, "'site' is the same in all"),
        ({"age": SHEET["age"].where(SHEET.index != 2)}, {"covariate": "age"}, "no age is given for s3"),
        (
            {"age": SHEET["age"].astype(str).where(SHEET.index != 2, ">89")},
            {"covariate": "age"},
            "'>89' is not a number",
        ),
        ({}, {"covariate": "bach"}, "there is no column 'bach'"),
        ({}, {"case": ["mild", "control"]}, "are both 'control'"),
        ({}, {"case": ["mild", "sever"]}, "there is no group 'sever'"),
    ],
)
def test_a_design_that_cannot_be_tested_is_refused_with_its_columns(test, columns, options, message):
    with pytest.raises(GenesiftError, match=message):
        test(sheet=SHEET.assign(**columns), **options)


def test_an_unused_column_of_patients_gets_a_note(test, caplog):
    caplog.set_level("INFO", "genesift")
    test(paired="patient")
    assert "independent" not in caplog.text
    test()
    assert "'patient' gives 8 patients several samples" in caplog.text


def test_mgogp_resamples_with_a_batch_that_some_rounds_lack(in_memory):
    sheet = pd.read_csv(EXAMPLE / "brca.samples.tsv", sep="\t")[["sample", "group"]].assign(batch=list("aabbcaabbb"))
    cohort = {"expression": EXAMPLE / "brca.counts.tsv.gz", "samples": sheet, "case": "tumour", "control": "normal"}
    ranking = in_memory.rank_modules(
        **cohort, disease="breast carcinoma", covariate="batch", method="mgogp", rounds=3, store=False
    )
    alone = in_memory.differential(**cohort, covariate="batch").set_index("gene")["log2fc"]
    assert ranking.table["log2fc"].max() == pytest.approx(alone.max(), rel=0.01)
    assert "adjusted for batch (a factor of 3 levels)" in " ".join(ranking.run.details.notes)
