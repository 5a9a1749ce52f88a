MATCH (source:Source) WHERE source.state IN ['incomplete', 'ready', 'retired'] AND source.sha256 IS NOT NULL
WITH source ORDER BY source.created, source.id
RETURN source {
  .id, .name, .kind, .species, .file, .sha256, .options, .rows, .state, .version, .terms, .default
} AS source
