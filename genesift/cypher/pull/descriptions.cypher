// The terms of each disease in one collection, and their frequencies, with -1 where none is stated.
MATCH (disease:%start% {collection: $name, species: $species}) WHERE disease.genesift_retired IS NULL
MATCH (disease)-[link:%type%]->(term:%end%) WHERE NOT coalesce(link.source, '') IN $hidden AND term.id IS NOT NULL
WITH disease, collect(term.id) AS terms, collect(coalesce(toFloatOrNull(link.frequency), -1.0)) AS frequencies
RETURN toStringOrNull(disease.id) AS id, toStringOrNull(disease.name) AS name,
  toStringOrNull(disease.accession) AS accession, terms, frequencies
