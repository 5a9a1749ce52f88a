// Delete our nodes that no source vouches for any more, unless something points at them or an analyst wrote on them.
MATCH (source:Source {state: 'ready'})
WITH collect(source.id) AS ready
MATCH (node:%all_labels%)
WHERE node.id =~ '([0-9]+|[A-Z]+):.*'
  AND all(source IN coalesce(node.sources, [node.source]) WHERE source =~ '[0-9a-f]{8}' AND NOT source IN ready)
  AND all(key IN keys(node) WHERE key IN $ours) AND size(labels(node)) = 1
  AND NOT EXISTS { (node)--() }
CALL (node) { DELETE node } IN TRANSACTIONS OF 20000 ROWS
