// A disease's known genes with their scores in a run.
// $disease: a disease's name
// $run = "": a run's name, or else the newest
// $limit = 500
WITH $run AS run_name // To choose a run, write its name between the quotes.
OPTIONAL MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run, run_name ORDER BY run.number DESC LIMIT 1 WHERE run IS NOT NULL OR run_name = ''
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (disease:Disease)<-[link:ASSOCIATED_WITH]-(gene)
WHERE toLower(toStringOrNull(disease.name)) = toLower($disease) AND NOT coalesce(link.source, '') IN unready
OPTIONAL MATCH (run)-[ranked:RANKED]->(gene)
RETURN disease, disease.collection AS collection, gene, ranked.rank AS rank, ranked.score AS score, run.name AS run
ORDER BY rank, gene.symbol LIMIT $limit
