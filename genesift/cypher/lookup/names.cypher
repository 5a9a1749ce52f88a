MATCH (node:%label%) WHERE node.genesift_retired IS NULL
RETURN collect(DISTINCT toStringOrNull(node.name)) AS names
