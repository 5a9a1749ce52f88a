// Each statement is safe to run again.
CREATE CONSTRAINT genesift_source IF NOT EXISTS FOR (n:Source) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT genesift_run IF NOT EXISTS FOR (n:Run) REQUIRE n.name IS UNIQUE;
CREATE INDEX genesift_disease_accession IF NOT EXISTS FOR (n:Disease) ON (n.accession);
CREATE INDEX genesift_gene_symbol IF NOT EXISTS FOR (n:Gene) ON (n.symbol)
