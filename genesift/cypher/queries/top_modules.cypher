// The most important modules of a module run.
// $run = "": a run's name, or else the newest that ranked modules
// $limit = 25
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND run.family = 'modules' AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(module) WHERE ranked.rank <= $limit AND module:Module
RETURN ranked.rank AS rank, module.name AS module, ranked.score AS importance, ranked.size AS size, ranked.known AS known,
  ranked.fdr AS fdr, ranked.names_a_disease AS names_a_disease, run.name AS run
ORDER BY rank
