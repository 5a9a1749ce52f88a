// The best genes of a run that are not yet linked to a disease.
// $disease: a disease's name
// $run = "": a run's name, or else the newest that was made from this disease's genes
// $limit = 25
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
  AND (run.name = run_name OR run_name = '' AND toLower(run.disease) = toLower($disease))
WITH run ORDER BY run.number DESC LIMIT 1
WITH run, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (disease:Disease)<-[link:ASSOCIATED_WITH]-(gene)
WHERE toLower(toStringOrNull(disease.name)) = toLower($disease) AND NOT coalesce(link.source, '') IN unready
WITH run, collect(gene) AS known
MATCH (run)-[ranked:RANKED]->(gene)
WHERE gene:Gene AND NOT gene IN known AND NOT coalesce(ranked.known = true AND toLower(run.disease) = toLower($disease), false)
WITH run, ranked, gene ORDER BY ranked.rank LIMIT $limit
RETURN ranked.rank AS rank, gene.symbol AS gene, ranked.score AS score, gene.name AS name, ranked.reason AS reason, run.name AS run
