MATCH ()-[notes:NOTES_ON_LINK {genesift_origin: $origin}]->()
RETURN count(notes) AS count
