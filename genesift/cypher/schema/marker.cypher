// Our marker, if there is one, and the state of the graph that it tracks.
OPTIONAL MATCH (marker:Genesift {name: 'genesift'})
RETURN marker.format AS format, marker.epoch AS epoch, marker.run_writes AS run_writes, marker.labels AS labels,
       marker.stamp AS stamp, marker.stamped_at AS stamped_at
