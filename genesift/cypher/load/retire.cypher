// If the source was its kind's default, the oldest of the others becomes that.
MATCH (marker:Genesift {name: 'genesift'})
SET marker.epoch = randomUUID()
WITH marker
MATCH (source:Source {id: $id})
SET source.state = 'retired'
WITH source WHERE source.default
MATCH (other:Source {kind: source.kind, state: 'ready'}) WHERE coalesce(other.species, 0) = coalesce(source.species, 0)
WITH other ORDER BY other.created LIMIT 1
SET other.default = true
