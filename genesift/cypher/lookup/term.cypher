MATCH (term:GOTerm {id: $id})
RETURN term.id AS id
