// The diseases that match a patient best, with their genes.
// $run = "": a run's name, or else the newest that had a patient
// $limit = 10
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:OBSERVED]->(:Phenotype) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(disease) WHERE ranked.rank <= $limit AND disease:Disease
RETURN ranked.rank AS rank, disease, disease.accession AS accession, ranked.score AS score, COLLECT {
  MATCH (:Disease {accession: disease.accession})<-[:ASSOCIATED_WITH]-(gene) RETURN DISTINCT gene ORDER BY gene.symbol
} AS genes, run
ORDER BY rank
