// The best genes of a run.
// $run = null: the newest
// $limit = 25
MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $limit AND gene:Gene
RETURN ranked.rank AS rank, gene, ranked.score AS score, gene.name AS name
ORDER BY rank
