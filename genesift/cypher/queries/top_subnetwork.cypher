// The best genes of a run, their interactions, and shared neighbours.
// $run = "": a run's name, or else the newest
// $top = 30
// $shared = 10
WITH $run AS run_name // To choose a run, write its name between the quotes.
MATCH (run:Run) WHERE run_name IN ['', run.name] AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top AND gene:Gene
WITH run, collect(gene) AS top, collect(ranked) AS ranks,
  COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
WITH run, top, ranks, unready, COLLECT {
  UNWIND top AS gene
  MATCH (gene)-[edge:INTERACTS_WITH]-(other) WHERE NOT other IN top AND NOT coalesce(edge.source, '') IN unready
  WITH other, count(DISTINCT gene) AS joined, max(NOT EXISTS { (gene)-[:INTERACTS_WITH]-(peer) WHERE peer IN top }) AS is_needed
  WHERE joined > 1 AND is_needed
  RETURN other ORDER BY joined / sqrt(COUNT { (other)-[:INTERACTS_WITH]-() }) DESC, other.id LIMIT $shared
} AS shared
UNWIND ranks AS ranked
WITH run, top, shared, unready, ranked, endNode(ranked) AS gene
OPTIONAL MATCH (gene)-[edge:INTERACTS_WITH]-(partner)
WHERE (partner IN shared OR partner IN top AND gene = startNode(edge)) AND NOT coalesce(edge.source, '') IN unready
RETURN gene, edge, partner, edge.weight AS weight, ranked AS rank, run
ORDER BY ranked.rank
