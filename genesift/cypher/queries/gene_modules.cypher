// The modules that hold a gene, the most important first.
// $gene: a gene symbol
// $limit = 50
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[link:IN_MODULE]->(module) WHERE NOT coalesce(link.source, '') IN unready
RETURN gene, module, module.collection AS collection, module.importance AS importance, module.importance_run AS run
ORDER BY importance IS NULL, importance DESC, module.name LIMIT $limit
