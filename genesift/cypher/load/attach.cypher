MATCH (source:Source {id: $id})
UNWIND range(0, size($pieces) - 1) AS piece
CREATE (source)-[:KEEPS]->(:Attachment {name: 'rows', piece: piece, content: $pieces[piece]})
