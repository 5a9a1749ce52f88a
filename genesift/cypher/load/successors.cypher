MATCH (marker:Genesift {name: 'genesift'})
SET marker.former_gene_ids = $old, marker.present_gene_ids = $new
