// The best genes of a run, and the interactions among them.
// $run = null: the newest
// $top = 30
MATCH (run:Run) WHERE ($run IS NULL OR run.name = $run) AND EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(gene) WHERE ranked.rank <= $top AND gene:Gene
WITH collect(gene) AS top, COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
UNWIND top AS gene
OPTIONAL MATCH (gene)-[edge:INTERACTS_WITH]->(partner) WHERE partner IN top AND NOT coalesce(edge.source, '') IN unready
RETURN gene, edge, partner, edge.weight AS weight
LIMIT 2000
