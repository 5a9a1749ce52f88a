// Where a run ranked two genes that are now one, the better rank stands. The run's own table keeps both.
UNWIND $ids AS id
MATCH (gene:Gene {id: id})<-[ranked:RANKED]-(run:Run) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH gene, run, ranked ORDER BY ranked.rank
WITH gene, run, collect(ranked) AS ranks
FOREACH (worse IN ranks[1..] | DELETE worse)
WITH gene, run, ranks[0] AS best
WHERE NOT EXISTS {
  MATCH (later:Run {method: run.method, species: run.species})-[:KEEPS]->(:Attachment) WHERE later.number > run.number
}
SET gene[run.method + '_score'] = best.score, gene[run.method + '_rank'] = best.rank, gene[run.method + '_run'] = run.name
