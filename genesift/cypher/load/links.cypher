// One batch of relationships. Each node is looked up once, and the rows refer to it by position.
CALL () { UNWIND $start.ids AS id MERGE (node:%start% {id: id}) ON CREATE SET node += $start.credit RETURN collect(node) AS starts }
CALL () { UNWIND $end.ids AS id MERGE (node:%end% {id: id}) ON CREATE SET node += $end.credit RETURN collect(node) AS ends }
UNWIND range(0, $count - 1) AS row
WITH row, starts[$start.rows[row]] AS start, ends[$end.rows[row]] AS end
CREATE (start)-[:%type% {%properties%}]->(end)
