MATCH (marker:Genesift {name: 'genesift'})
RETURN coalesce(marker.former_gene_ids, []) AS old, coalesce(marker.present_gene_ids, []) AS new
