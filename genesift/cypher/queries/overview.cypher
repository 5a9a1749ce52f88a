// The runs' names, and the sources that it used.
// $limit = 10
MATCH (run:Run) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT $limit
RETURN run, run.method AS method, COLLECT { MATCH (run)-[:USED]->(source) RETURN source } AS sources
