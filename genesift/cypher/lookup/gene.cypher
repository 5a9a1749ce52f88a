MATCH (gene:Gene {symbol: $symbol})
RETURN gene.id AS id LIMIT 1
