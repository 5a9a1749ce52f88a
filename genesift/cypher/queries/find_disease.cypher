// The loaded diseases whose names hold some text.
// $text: part of a name, in any letter case
// $limit = 50
MATCH (disease:Disease) WHERE toLower(toStringOrNull(disease.name)) CONTAINS toLower($text) AND disease.genesift_retired IS NULL
RETURN disease, disease.collection AS collection, COUNT { (disease)<-[:ASSOCIATED_WITH]-() } AS genes
ORDER BY genes DESC, disease.name LIMIT $limit
