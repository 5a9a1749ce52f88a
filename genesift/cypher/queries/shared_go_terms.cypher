// The GO terms that two genes are both annotated with, the rarest first.
// $gene: a gene symbol
// $other: a gene symbol
// $limit = 50
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[first:ANNOTATED_WITH]->(term) WHERE NOT coalesce(first.source, '') IN unready
MATCH (other:Gene {symbol: $other})-[second:ANNOTATED_WITH]->(term) WHERE NOT coalesce(second.source, '') IN unready
WITH DISTINCT gene, other, term
RETURN gene, other, term.id AS id, term, COUNT { (term)<-[:ANNOTATED_WITH]-() } AS annotations
ORDER BY annotations, id LIMIT $limit
