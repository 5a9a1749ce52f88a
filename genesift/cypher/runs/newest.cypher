MATCH (run:Run {method: $method, species: $species}) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
RETURN run.name AS name ORDER BY run.number DESC LIMIT 1
