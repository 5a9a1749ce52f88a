"""The methods text leaves out an option of `load` that it has no words for."""

from genesift.loader.knowledge.options import Options
from genesift.model.specs import ReadingOptions
from genesift.report.methods import READ_WITH


def test_every_option_that_a_source_stores_has_words(write):
    file = write("MP:0000600\tliver hypoplasia\n")
    given = {
        "weight": "score",
        "genetic": True,
        "predicted": True,
        "disease_column": "trait",
        "names": file,
        "homology": file,
        "assembly": "GRCh38",
    }
    assert given.keys() == {each.name for each in ReadingOptions.declared()}
    assert {pair.partition("=")[0] for pair in Options(**given).description.split()} == READ_WITH.keys()
