MATCH (run:Run {name: $name})
DETACH DELETE run
