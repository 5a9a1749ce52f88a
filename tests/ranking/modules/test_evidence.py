from genesift.ranking.modules import Mgogp, differential_partners


def test_differential_partners_are_the_best_ranked_ones(planted):
    ranking = Mgogp().rank(planted.knowledge, planted.known, planted.cohort)
    dee = (planted.cohort.dee + planted.cohort.dee.T).toarray()
    groups = differential_partners(ranking, planted.cohort.dee).groupby("gene")
    assert len(groups) == 280
    for gene, rows in groups:
        assert rows["partner"].tolist() == [other for other in ranking.genes.index if dee[gene, other]][:5]
        assert set(rows["partners"]) == {dee[gene].sum()}
