// A gene's rank in each stored run, the newest first.
// $gene: a gene symbol
// $limit = 50
MATCH (gene:Gene {symbol: $gene})<-[ranked:RANKED]-(run)
RETURN gene, run, run.method AS method, ranked.rank AS rank, ranked.score AS score, ranked.log2fc AS log2fc
ORDER BY run.number DESC LIMIT $limit
