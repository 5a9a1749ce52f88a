// The modules that hold several of a run's best genes.
// $run = "": a run's name, or else the newest
// $top = 30
// $limit = 10
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top
WITH run, unready, collect(gene) AS top
UNWIND top AS gene
MATCH (gene)-[link:IN_MODULE]->(module) WHERE NOT coalesce(link.source, '') IN unready
WITH run, module, collect(gene) AS genes WHERE size(genes) > 1
RETURN module, size(genes) AS held, genes, run
ORDER BY held DESC, module.name LIMIT $limit
