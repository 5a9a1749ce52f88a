// A disease's known genes with their scores in a run.
// $disease: a disease's name
// $run = null: the newest
// $limit = 500
OPTIONAL MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (disease:Disease {name: $disease})<-[link:ASSOCIATED_WITH]-(gene) WHERE NOT coalesce(link.source, '') IN unready
OPTIONAL MATCH (run)-[ranked:RANKED]->(gene)
RETURN disease, disease.collection AS collection, gene, ranked.rank AS rank, ranked.score AS score
ORDER BY rank, gene.symbol LIMIT $limit
