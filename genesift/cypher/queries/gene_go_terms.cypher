// A gene's GO annotations with their evidence.
// $gene: a gene symbol
// $limit = 200
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[link:ANNOTATED_WITH]->(term) WHERE NOT coalesce(link.source, '') IN unready
RETURN gene, term.id AS id, term, term.namespace AS namespace, collect(DISTINCT link.evidence) AS evidence
ORDER BY namespace, id LIMIT $limit
