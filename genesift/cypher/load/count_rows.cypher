MATCH (source:Source {id: $id})
SET source.rows = $rows
