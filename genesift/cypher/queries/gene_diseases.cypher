// A gene's diseases, in every collection.
// $gene: a gene symbol
// $limit = 100
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[link:ASSOCIATED_WITH]->(disease:Disease) WHERE NOT coalesce(link.source, '') IN unready
WITH gene, disease, COLLECT {
  MATCH (described:Disease {accession: disease.accession}) WHERE EXISTS { (described)-[:HAS_PHENOTYPE]->() }
  RETURN described
} AS described
RETURN gene, coalesce(head(described), disease) AS disease, disease.accession AS accession, disease.collection AS collection
ORDER BY collection, accession, disease.name LIMIT $limit
