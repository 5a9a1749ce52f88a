RETURN EXISTS {
  MATCH (:Run {name: $name})-[:RANKED|USED|OBSERVED|EXCLUDED]->(node)
  WHERE node.genesift_retired OR node.state = 'removed' OR node.sources = []
} AS holds
