UNWIND $renames AS pair
MATCH (gene:Gene {id: pair[0]})
SET gene.id = pair[1]
