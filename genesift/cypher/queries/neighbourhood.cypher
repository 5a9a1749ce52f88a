// A gene's neighbours with their scores in a run, best first.
// $gene = null: the run's best gene
// $run = null: the newest
// $limit = 25
OPTIONAL MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready, coalesce($gene, head(
  COLLECT { MATCH (run)-[:RANKED {rank: 1}]->(best) WHERE best:Gene RETURN best.symbol }
)) AS symbol
MATCH (gene:Gene {symbol: symbol})-[edge:INTERACTS_WITH]-(neighbour) WHERE NOT coalesce(edge.source, '') IN unready
WITH run, gene, neighbour, collect(edge) AS edges, max(edge.weight) AS weight
OPTIONAL MATCH (run)-[ranked:RANKED]->(neighbour)
RETURN gene, edges, neighbour, weight, ranked.rank AS rank, ranked.score AS score
ORDER BY rank, weight DESC LIMIT $limit
