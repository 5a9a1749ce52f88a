// The genes of each set, such as a module or a disease, in one collection.
MATCH (set:%end% {collection: $name, species: $species}) WHERE set.genesift_retired IS NULL
CALL (set) {
  MATCH (set)<-[link:%type%]-(gene:Gene)
  WHERE NOT coalesce(link.source, '') IN $hidden
  RETURN collect(gene.id) AS ends
}
WITH set, ends WHERE ends <> []
RETURN toStringOrNull(set.id) AS id, toStringOrNull(set.name) AS name, toStringOrNull(set.accession) AS accession, ends
ORDER BY name
