// Two provisional genes that became one may have had the same link. The heavier stays.
UNWIND $ids AS id
MATCH (gene:Gene {id: id})-[link:%all_types%]-(other)
WHERE link.source IS NOT NULL
WITH gene, other, link ORDER BY link.weight DESC, elementId(link)
WITH gene, other, link.source AS source, collect(link) AS links
UNWIND links[1..] AS repeated
WITH DISTINCT repeated
DELETE repeated
