// The best genes of either of two runs, with their ranks in both.
// $run: a run's name
// $other: a run's name
// $top = 25
MATCH (first:Run {name: $run}), (second:Run {name: $other})
UNWIND [first, second] AS run
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top AND gene:Gene
WITH DISTINCT first, second, gene
OPTIONAL MATCH (first)-[one:RANKED]->(gene)
OPTIONAL MATCH (second)-[two:RANKED]->(gene)
RETURN gene, one.rank AS rank, two.rank AS other_rank, two.rank - one.rank AS change,
  first.name AS run, second.name AS other_run
ORDER BY rank, other_rank
