// Hand a gene's relationships, labels and own properties to another. Runs' scores are put right afterwards.
UNWIND $merges AS merge
CALL (merge) {
  MATCH (old:Gene {id: merge.old}), (new:Gene {id: merge.new})
  WITH old, new, merge.ours + COLLECT {
    MATCH (old)<-[:RANKED]-(run:Run) UNWIND ['_score', '_rank', '_run'] AS ending RETURN coalesce(run.method + ending, '')
  } AS ours
  CALL (old, new) {
    MATCH (old)-[link]->(other)
    WITH link, new, CASE WHEN other = old THEN new ELSE other END AS end
    CREATE (new)-[copy:$(type(link))]->(end)
    SET copy = properties(link)
  }
  CALL (old, new) {
    MATCH (old)<-[link]-(other) WHERE other <> old
    CREATE (new)<-[copy:$(type(link))]-(other)
    SET copy = properties(link)
  }
  // A value that clashes with the other gene's is kept as note_2, note_3 and so on.
  CALL (old, new, ours) {
    UNWIND [key IN keys(old) WHERE NOT key IN ours] AS key
    CALL (old, new, key) {
      WITH [key] + [number IN range(2, size(keys(new)) + 2) | key + '_' + toString(number)] AS names
      WITH head([name IN names WHERE new[name] IS NULL OR new[name] = old[key]]) AS name
      SET new[name] = old[key]
    }
  }
  SET new:$(labels(old))
  DETACH DELETE old
}
