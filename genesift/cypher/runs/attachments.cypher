MATCH (:Run {name: $name})-[:KEEPS]->(attachment:Attachment)
WITH attachment ORDER BY attachment.piece
RETURN attachment.name AS name, collect(attachment.content) AS pieces
