// A gene's interactions that several networks support.
// $gene: a gene symbol
// $networks = 2
// $limit = 100
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (gene:Gene {symbol: $gene})-[edge:INTERACTS_WITH]-(partner) WHERE NOT coalesce(edge.source, '') IN unready
WITH gene, partner, collect(edge) AS edges, count(DISTINCT edge.network) AS networks, min(edge.weight) AS least_weight
WHERE networks >= $networks
RETURN gene, edges, partner, networks, least_weight
ORDER BY networks DESC, least_weight DESC, partner.symbol LIMIT $limit
