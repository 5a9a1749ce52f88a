MATCH (node:%label% {source: $source})
RETURN collect([key IN $properties | node[key]]) AS rows
