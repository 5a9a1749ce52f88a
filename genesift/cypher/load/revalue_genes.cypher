// A value that is not the one we wrote was set by hand, and stays.
UNWIND $rows AS row
MATCH (gene:Gene {id: row.id}) WHERE gene[row.name] IS NULL OR gene[row.name] = row.old
SET gene[row.name] = row.new
