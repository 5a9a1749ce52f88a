// The most important modules of a module run.
// $run = null: the newest that ranked modules
// $limit = 25
MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND run.family = 'modules' AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(module) WHERE ranked.rank <= $limit AND module:Module
RETURN ranked.rank AS rank, module, ranked.score AS importance, ranked.size AS size, ranked.known AS known
ORDER BY rank
