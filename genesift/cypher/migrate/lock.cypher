// Takes the marker's lock, so that of two commands one migrates, and the other then finds the new format.
MATCH (marker:Genesift {name: 'genesift'})
SET marker.format = marker.format + 0
RETURN marker.format AS format
