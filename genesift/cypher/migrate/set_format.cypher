MATCH (marker:Genesift {name: 'genesift'})
SET marker += $properties, marker.format = $format
