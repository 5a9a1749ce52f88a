MATCH (owner:Run|Source)-[:KEEPS]->(attachment:Attachment) WHERE attachment.piece IS NULL AND attachment.content IS NOT NULL
RETURN elementId(attachment) AS id, attachment.content AS content LIMIT 1
