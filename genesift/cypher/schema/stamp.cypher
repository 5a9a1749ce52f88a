// This write leaves the knowledge alone, and is counted with those that do.
MATCH (marker:Genesift {name: 'genesift'})
SET marker.run_writes = marker.run_writes + 1
WITH marker
SET marker.stamp = CASE WHEN marker.stamped_at = $position THEN marker.stamp ELSE randomUUID() END
SET marker.stamped_at = $position
