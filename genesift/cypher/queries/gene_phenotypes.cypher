// The phenotypes of a gene's diseases, the most frequent first.
// $gene: a gene symbol
// $limit = 500
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[link:ASSOCIATED_WITH]->(own:Disease) WHERE NOT coalesce(link.source, '') IN unready
WITH DISTINCT unready, gene, own.accession AS accession
MATCH (disease:Disease {accession: accession})
WITH unready, gene, collect(disease) AS diseases
UNWIND diseases AS disease
MATCH (disease)-[has:HAS_PHENOTYPE]->(phenotype) WHERE NOT coalesce(has.source, '') IN unready
RETURN gene, disease, phenotype, phenotype.id AS id, has.frequency AS frequency
ORDER BY frequency IS NULL, frequency DESC, disease.name, id LIMIT $limit
