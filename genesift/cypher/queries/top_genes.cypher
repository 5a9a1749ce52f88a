// The best genes of a run.
// $run = "": a run's name, or else the newest
// $limit = 25
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(gene) WHERE gene:Gene
WITH run, ranked, gene ORDER BY ranked.rank LIMIT $limit
RETURN ranked.rank AS rank, gene.symbol AS gene, ranked.score AS score, gene.name AS name,
  ranked.probability AS probability, ranked.reason AS reason, run.name AS run
