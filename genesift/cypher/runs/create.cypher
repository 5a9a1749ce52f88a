MERGE (run:Run {name: $run.name})
SET run += $run, run.created = coalesce(datetime($created), datetime())
FOREACH (attachment IN $attachments | FOREACH (piece IN range(0, size(attachment[1]) - 1) |
  CREATE (run)-[:KEEPS]->(:Attachment {name: attachment[0], piece: piece, content: attachment[1][piece]})
))
WITH run
MATCH (source:Source) WHERE source.id IN $sources
CREATE (run)-[:USED]->(source)
