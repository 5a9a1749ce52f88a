// The node stays, as the first piece, with anything that an analyst put on it.
MATCH (owner:Run|Source)-[:KEEPS]->(first:Attachment) WHERE elementId(first) = $id
SET first.piece = 0, first.content = $pieces[0]
FOREACH (piece IN range(1, size($pieces) - 1) |
  CREATE (owner)-[:KEEPS]->(:Attachment {name: first.name, piece: piece, content: $pieces[piece]})
)
