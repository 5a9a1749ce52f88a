// Terms or sets. Properties that analysts added are not in the rows, and stay.
UNWIND $rows AS row
MERGE (node:%label% {id: row.id})
SET node += row, node.genesift_retired = null
