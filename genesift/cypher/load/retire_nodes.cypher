MATCH (node:%label%) WHERE node.source IN $sources AND NOT node.id IN $kept
SET node.genesift_retired = true
