// A record for each gene of one share, with its neighbours and weights as lists. An analyst's edge has no source.
// Neighbours go by their internal numbers, which this same query explains: reading their ids is a third of the time.
MATCH (gene:Gene {species: $species}) WHERE id(gene) % $shares = $share AND EXISTS { (gene)-[:INTERACTS_WITH]-() }
CALL (gene) {
  MATCH (gene)-[edge:INTERACTS_WITH {network: $name}]->(other)
  WHERE $hidden = [] OR NOT coalesce(edge.source, '') IN $hidden
  RETURN collect(id(other)) AS ends, collect(coalesce(edge.weight, 1.0)) AS weights
}
RETURN gene.id AS gene, id(gene) AS number, ends, weights
