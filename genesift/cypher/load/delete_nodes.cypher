// Our nodes that are no knowledge any more, unless something points at them or an analyst wrote on them.
// Those are the retired ones, and those that an abandoned load or a deleted run made.
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['ready', 'incomplete'] RETURN source.id } AS present
MATCH (node:%all_labels%|Source)
WHERE CASE
  WHEN node:Source THEN node.state = 'removed' AND node.sha256 IS NOT NULL
  WHEN node.genesift_retired THEN true
  ELSE node.id =~ '([0-9]+|[A-Z]+):.*'
    AND all(source IN coalesce(node.sources, [node.source]) WHERE source =~ '[0-9a-f]{8}' AND NOT source IN present)
END
  AND size(labels(node)) = 1 AND all(key IN keys(node) WHERE key IN $ours[labels(node)[0]])
  AND NOT EXISTS { (node)--() }
CALL (node) { DELETE node } IN TRANSACTIONS OF 20000 ROWS
