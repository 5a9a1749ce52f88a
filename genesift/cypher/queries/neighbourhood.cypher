// A gene's neighbours with their scores in a run, best first.
// $gene = "": a gene symbol, or else the run's best gene
// $run = "": a run's name, or else the newest
// $limit = 25
WITH $run AS run_name, // To choose a run, write its name between the quotes.
  $gene AS symbol // Likewise a gene. Without one, the run's best is taken.
OPTIONAL MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run, run_name, symbol ORDER BY run.number DESC LIMIT 1 WHERE run IS NOT NULL OR run_name = ''
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready,
  CASE symbol WHEN '' THEN head(COLLECT { MATCH (run)-[:RANKED {rank: 1}]->(best) WHERE best:Gene RETURN best.symbol }) ELSE symbol END AS symbol
MATCH (gene:Gene {symbol: symbol})-[edge:INTERACTS_WITH]-(neighbour) WHERE NOT coalesce(edge.source, '') IN unready
WITH run, gene, neighbour, collect(edge) AS edges, max(edge.weight) AS weight
OPTIONAL MATCH (run)-[ranked:RANKED]->(neighbour)
RETURN gene, edges, neighbour, weight, ranked AS rank, ranked.score AS score, ranked.log2fc AS log2fc, run
ORDER BY ranked.rank, weight DESC LIMIT $limit
