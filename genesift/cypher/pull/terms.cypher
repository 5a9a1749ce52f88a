MATCH (term:%label%) WHERE term.name IS NOT NULL AND term.id IS :: STRING NOT NULL AND term.genesift_retired IS NULL
RETURN collect([term.id, toStringOrNull(term.name), toStringOrNull(term.namespace)]) AS rows
