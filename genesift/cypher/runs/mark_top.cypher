// Browser styles by label alone, so the newest run's best genes carry one.
CALL () { MATCH (gene:TopGene:Gene {species: $species}) REMOVE gene:TopGene }
MATCH (run:Run {species: $species}) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= 10 AND gene:Gene
SET gene:TopGene
