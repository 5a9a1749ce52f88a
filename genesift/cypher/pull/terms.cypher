// An analyst may have set any type, so each property comes as text or as a list of texts.
MATCH (term:%label%) WHERE term.name IS NOT NULL AND term.id IS :: STRING NOT NULL AND term.genesift_retired IS NULL
RETURN collect(
  [key IN $texts | toStringOrNull(term[key])] + [key IN $lists | coalesce(toStringList([] + term[key]), [])]
) AS rows
