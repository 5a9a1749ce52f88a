// The patient's terms, and the diseases that match them best.
MATCH (run:Run {name: $name})
CALL (run) { UNWIND $observed AS id MATCH (term:Phenotype {id: id}) CREATE (run)-[:OBSERVED]->(term) }
CALL (run) { UNWIND $excluded AS id MATCH (term:Phenotype {id: id}) CREATE (run)-[:EXCLUDED]->(term) }
UNWIND $diseases AS row
MATCH (disease:Disease {id: row.id})
CREATE (run)-[:RANKED {rank: row.rank, score: row.score}]->(disease)
