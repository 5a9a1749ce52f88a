// Newest first: all runs, or the one of this name.
MATCH (run:Run) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) } AND ($name IS NULL OR run.name = $name)
RETURN run.name AS name, run.method AS method, run.species AS species, run.parameters AS parameters,
       run.details AS details, toString(run.created) AS created
ORDER BY run.number DESC
