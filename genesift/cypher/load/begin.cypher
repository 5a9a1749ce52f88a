// Announce a load. Until its state is 'ready', nothing that carries its id is ranked on.
MERGE (source:Source {id: $source.id})
ON CREATE SET source = $source, source.created = datetime(), source.batches = []
