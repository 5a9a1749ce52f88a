// The node itself stays for as long as a run that used it, or an analyst, points at it.
MATCH (source:Source {id: $id})
SET source.state = 'removed', source.default = false
WITH source
MATCH (source)-[:KEEPS]->(attachment:Attachment)
DETACH DELETE attachment
