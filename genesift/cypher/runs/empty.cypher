// What analysts put on the run's node, and their relationships to it, stay.
MATCH (run:Run {name: $name})
CALL (run) { MATCH (run)-[:KEEPS]->(attachment:Attachment) DETACH DELETE attachment }
CALL (run) { MATCH (run)-[link:RANKED|USED|OBSERVED|EXCLUDED]->(:Gene|Module|Disease|Phenotype|Source) DELETE link }
