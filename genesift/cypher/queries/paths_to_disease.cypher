// Paths of one or two interactions from a candidate to a disease's known genes, through its 100 strongest edges.
// $gene: a gene symbol
// $disease: a disease's name
// $limit = 25
MATCH (gene:Gene {symbol: $gene})
WITH gene, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (disease:Disease)<-[link:ASSOCIATED_WITH]-(known)
WHERE toLower(toStringOrNull(disease.name)) = toLower($disease) AND known <> gene AND NOT coalesce(link.source, '') IN unready
WITH gene, unready, collect(DISTINCT known) AS targets
CALL (gene, unready, targets) {
  UNWIND targets AS known
  MATCH path = (gene)-[edge:INTERACTS_WITH]-(known) WHERE NOT coalesce(edge.source, '') IN unready
  RETURN path, known, edge.weight AS strength
  UNION
  MATCH (gene)-[first:INTERACTS_WITH]-(between) WHERE NOT coalesce(first.source, '') IN unready
  WITH first, between ORDER BY first.weight DESC LIMIT 100
  MATCH (between)-[second:INTERACTS_WITH]-(known) WHERE known IN targets AND NOT coalesce(second.source, '') IN unready
  WITH first, second, known, first.weight * second.weight AS strength ORDER BY strength DESC LIMIT $limit
  MATCH path = (gene)-[first]-()-[second]-(known)
  RETURN path, known, strength
}
RETURN path, known, length(path) AS steps, strength
ORDER BY steps, strength DESC LIMIT $limit
