// The best genes of a run that are not yet linked to a disease.
// $disease: a disease's name
// $run = null: the newest
// $limit = 25
MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (disease:Disease {name: $disease})<-[link:ASSOCIATED_WITH]-(gene) WHERE NOT coalesce(link.source, '') IN unready
WITH run, collect(gene) AS known
MATCH (run)-[ranked:RANKED]->(gene)
WHERE ranked.rank <= $limit + size(known) AND gene:Gene AND NOT gene IN known
RETURN ranked.rank AS rank, gene, ranked.score AS score, gene.name AS name
ORDER BY rank LIMIT $limit
