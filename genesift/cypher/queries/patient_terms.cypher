// A patient's terms, each with those of the best-matching diseases that have it or something more specific.
// $run = "": a run's name, or else the newest that had a patient
// $top = 3
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:OBSERVED]->(:Phenotype) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT {
  MATCH (run)-[ranked:RANKED]->(disease) WHERE ranked.rank <= $top AND disease:Disease RETURN disease ORDER BY ranked.rank
} AS best
MATCH (run)-[finding:OBSERVED|EXCLUDED]->(phenotype)
RETURN run, toLower(type(finding)) AS finding, phenotype, phenotype.id AS id,
  [disease IN best WHERE EXISTS { (disease)-[:HAS_PHENOTYPE]->()-[:IS_A*0..]->(phenotype) }] AS diseases
ORDER BY finding DESC, id
