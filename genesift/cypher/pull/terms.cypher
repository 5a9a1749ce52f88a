MATCH (term:%label%) WHERE term.name IS NOT NULL AND term.id IS :: STRING NOT NULL
RETURN collect([term.id, toStringOrNull(term.name), toStringOrNull(term.namespace), toStringList([] + term.alt_ids)]) AS rows
