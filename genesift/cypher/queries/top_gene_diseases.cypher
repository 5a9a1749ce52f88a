// The diseases that a run's best genes are already linked to.
// $run = "": a run's name, or else the newest
// $top = 30
// $limit = 15
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top
WITH run, unready, collect(gene) AS top
UNWIND top AS gene
MATCH (gene)-[link:ASSOCIATED_WITH]->(disease) WHERE NOT coalesce(link.source, '') IN unready
WITH run, disease, collect(gene) AS genes
RETURN disease, disease.collection AS collection, size(genes) AS linked, genes, run
ORDER BY linked DESC, disease.name LIMIT $limit
