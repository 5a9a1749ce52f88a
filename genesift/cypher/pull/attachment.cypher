MATCH (:Source {id: $id})-[:KEEPS]->(attachment:Attachment)
RETURN attachment.content AS content ORDER BY attachment.piece
