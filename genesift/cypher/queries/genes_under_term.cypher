// The genes annotated with a GO term or, through is_a and part_of, with any term below it, and five such terms of each.
// $term: a GO id or name
// $species = 9606
// $limit = 500
WITH COLLECT { MATCH (source:Source) WHERE source.state IN ['incomplete', 'retired'] RETURN coalesce(source.id, '?') } AS unready
MATCH (:GOTerm {id: $term})<-[:IS_A|PART_OF*0..30]-(term)
WITH DISTINCT term, unready
MATCH (term)<-[link:ANNOTATED_WITH]-(gene) WHERE gene.species = $species AND NOT coalesce(link.source, '') IN unready
WITH gene, collect(DISTINCT term) AS terms
RETURN gene, terms[..5] AS terms, size(terms) AS all_terms
ORDER BY gene.symbol LIMIT $limit
