// A source's links between some pairs of nodes. What analysts wrote on a link is set aside.
UNWIND $pairs AS pair
MATCH (first:%start% {id: pair[0]}), (second:%end% {id: pair[1]})
MATCH (first)-[link:%type% {source: $source}]-%arrow%(second)
WITH DISTINCT link, startNode(link) AS start, endNode(link) AS end
FOREACH (_ IN CASE WHEN any(key IN keys(link) WHERE NOT key IN keys($ours)) THEN [1] ELSE [] END |
  CREATE (start)-[notes:NOTES_ON_LINK]->(end)
  SET notes = properties(link), notes += $ours, notes.genesift_origin = $origin
)
DELETE link
