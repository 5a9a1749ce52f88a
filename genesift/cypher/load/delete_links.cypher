// In many transactions, since a retired source is never read. What analysts wrote on a link is set aside.
MATCH (start:%start%)
CALL (start) {
  MATCH (start)-[link:%type% {source: $source}]->(end)
  FOREACH (_ IN CASE WHEN any(key IN keys(link) WHERE NOT key IN keys($ours)) THEN [1] ELSE [] END |
    CREATE (start)-[notes:NOTES_ON_LINK]->(end)
    SET notes = properties(link), notes += $ours, notes.genesift_origin = $origin
  )
  DELETE link
} IN TRANSACTIONS OF 500 ROWS
