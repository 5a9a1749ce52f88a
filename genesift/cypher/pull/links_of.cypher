MATCH (start:%start%)-[link:%type% {source: $source}]->(end:%end%)
RETURN start.id AS start, collect([end.id] + [key IN $properties | link[key]]) AS ends
