MERGE (run:Run {name: $run.name})
SET run += $run, run.created = datetime()
FOREACH (attachment IN $attachments | CREATE (run)-[:KEEPS]->(:Attachment {name: attachment[0], content: attachment[1]}))
WITH run
MATCH (source:Source) WHERE source.id IN $sources
CREATE (run)-[:USED]->(source)
