// The diseases that a run's best genes are already linked to.
// $run = null: the newest
// $top = 30
// $limit = 15
MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top
WITH unready, collect(gene) AS top
UNWIND top AS gene
MATCH (gene)-[link:ASSOCIATED_WITH]->(disease) WHERE NOT coalesce(link.source, '') IN unready
WITH disease, collect(gene) AS genes
RETURN disease, disease.collection AS collection, size(genes) AS linked, genes
ORDER BY linked DESC, disease.name LIMIT $limit
