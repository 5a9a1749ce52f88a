// A record for each node that starts such relationships, with the ids at their ends.
MATCH (start:%start%) WHERE $species IS NULL OR start.species = $species
MATCH (start)-[link:%type%]-%arrow%(end:%end%) WHERE NOT coalesce(link.source, '') IN $hidden
RETURN start.id AS start, collect(end.id) AS ends
