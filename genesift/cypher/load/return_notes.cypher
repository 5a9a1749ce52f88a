// Put analysts' properties back where the source has the link again. A value that would clash stays set aside.
MATCH (start)-[notes:NOTES_ON_LINK {genesift_origin: $origin}]->(end)
CALL (start, notes, end) {
  MATCH (start)-[link:%type% {source: $source}]-%arrow%(end)
  WHERE all(key IN keys(notes) WHERE link[key] IS NULL OR link[key] = notes[key])
  SET link += properties(notes), link.genesift_origin = null
  DELETE notes
}
