// A module's genes with their scores in a run.
// $module: a module's name
// $run = null: the newest
// $limit = 500
OPTIONAL MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (module:Module {name: $module})<-[link:IN_MODULE]-(gene) WHERE NOT coalesce(link.source, '') IN unready
OPTIONAL MATCH (run)-[ranked:RANKED]->(gene)
RETURN module, gene, ranked.rank AS rank, ranked.score AS score
ORDER BY rank, gene.symbol LIMIT $limit
