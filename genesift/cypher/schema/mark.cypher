// The marker comes last, so that it vouches for the constraints and indexes.
CALL db.awaitIndexes(3600)
MERGE (marker:Genesift {name: 'genesift'})
ON CREATE SET marker.runs = 0, marker.run_writes = 0
SET marker.format = $format, marker.labels = $labels, marker.epoch = randomUUID()
