// The first use of a name is a transaction of its own, which would look like a change to the knowledge.
CALL db.createLabel('Attachment')
CALL db.createLabel('TopGene')
CALL db.createRelationshipType('RANKED')
CALL db.createRelationshipType('USED')
CALL db.createRelationshipType('KEEPS')
CALL db.createRelationshipType('OBSERVED')
CALL db.createRelationshipType('EXCLUDED')
UNWIND $properties + ['method', 'family', 'parameters', 'created', 'number', 'details', 'content', 'piece', 'disease',
  'importance_run',
  'stamp', 'stamped_at'] AS name
CALL db.createProperty(name)
