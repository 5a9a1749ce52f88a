// One record with a list for each gene, since the driver's cost is per record. An analyst may have set any type.
MATCH (gene:Gene {species: $species}) WHERE gene.id IS :: STRING NOT NULL
RETURN collect([
  gene.id, toStringOrNull(gene.symbol), toStringOrNull(gene.name), toIntegerOrNull(gene.entrez),
  toStringOrNull(gene.ensembl), toBooleanOrNull(gene.official), toStringOrNull(gene.biotype),
  toStringOrNull(gene.chromosome), toIntegerOrNull(gene.start), toIntegerOrNull(gene.end),
  toStringList([] + gene.aliases), toStringList([] + gene.retired_symbols), toStringList([] + gene.xrefs),
  toStringList([] + gene.sources), gene.genesift_retired
]) AS rows
