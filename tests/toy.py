"""Files small enough to check by eye. The first four genes and their edges are the worked example of the docs."""

NEEDS_CHECKS = "needs `uv sync --group checks`"
GENES = """\
#tax_id	GeneID	Symbol	Synonyms	dbXrefs	chromosome	description	type_of_gene
9606	11	ALPHA	OLD1|SHARED	Ensembl:ENSG00000000011	1	the first	protein-coding
9606	12	BETA	SHARED|ALPHA	Ensembl:ENSG00000000012	1	the second	protein-coding
9606	13	GAMMA	-	Ensembl:ENSG00000000013	1	the third	protein-coding
9606	14	DELTA	-	-	2	the fourth	protein-coding
9606	15	LONER	-	-	1	has no edges	protein-coding
9606	16	SEPTIN2	SEPT2	-	2	once a date	protein-coding
9606	17	MARCHF1	MARCH1	-	2	once a date	protein-coding
9606	18	MTARC1	MARC1	-	2	the same date	ncRNA
"""
POSITIONS = """\
symbol	chromosome	start	end
ALPHA	1	1000000	1100000
BETA	1	1500000	1600000
GAMMA	1	3000000	3100000
LONER	1	9000000	9100000
DELTA	2	1000000	1100000
"""
NETWORK = """\
gene_a	gene_b	weight
ALPHA	BETA	0.9
BETA	GAMMA	0.5
BETA	DELTA	0.2
GAMMA	DELTA	0.1
"""
TABLE = """\
gene	log2fc	pvalue	stat
ALPHA	2	0.01	4
BETA	0	0.9	0
GAMMA	-1	0.02	-3
DELTA	4	0.001	6
"""
HEAT = {"ALPHA": 1.318359, "BETA": 2.138889, "GAMMA": 1.173394, "DELTA": 2.369358}
OBO = """\
format-version: 1.2

[Term]
id: GO:0000001
name: root
namespace: biological_process

[Term]
id: GO:0000002
name: child
namespace: biological_process
alt_id: GO:0000009
is_a: GO:0000001 ! root

[Term]
id: GO:0000003
name: obsolete thing
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
TISSUES = """\
#1.2
4	3
Name	Description	Brain - Cortex	Liver	Testis
ENSG00000000011.5	ALPHA	255	0	1
ENSG00000000011.5_PAR_Y	ALPHA	0	0	0
ENSG00000000012.1	BETA	0	63	3
ENSG00000000013.2	GAMMA	7	7	7
"""
CONSTRAINT = """\
gene	gene_id	transcript	canonical	mane_select	lof.pLI	lof.oe_ci.upper	cds_length
ALPHA	11	NM_1.1	true	false	0.1	1.5	900
ALPHA	ENSG00000000011	ENST1	true	true	0.99	0.25	1200
ALPHA	ENSG00000000011	ENST2	false	false	0.2	1.9	300
BETA	ENSG00000000012	ENST3	true	false	NA	1.25	600
"""
GENOTYPES = """\
Alpha<tm1Abc>/Alpha<tm1Abc>	Alpha<tm1Abc>	MGI:1	involves: 129S2/SvPas	MP:0000600	1234	MGI:10	MGI:100
Beta<tm1>/Beta<tm2>	Beta<tm1>|Beta<tm2>	MGI:2|MGI:3	C57BL/6J	MP:0000017		MGI:20	MGI:200
Old1<tm1>/Old1<+>	Old1<tm1>|Old1<+>	MGI:4	C57BL/6J	MP:0000017	1234	MGI:30	MGI:300
Beta<a>/Beta<a>,Gamma<x>/Gamma<x>	Beta<tm1>|Gamma<x>	MGI:2|MGI:5	B6	MP:0000600	1234	MGI:20|MGI:40	MGI:400
"""
HOMOLOGY = """\
DB Class Key	Common Organism Name	NCBI Taxon ID	Symbol	EntrezGene ID
1	mouse, laboratory	10090	Alpha	101
1	human	9606	DELTA	14
2	mouse, laboratory	10090	Trpalpha	102
2	human	9606	ALPHA	11
3	mouse, laboratory	10090	Beta	103
3	mouse, laboratory	10090	Beta2	104
3	human	9606	BETA	12
3	human	9606	GAMMA	13
4	mouse, laboratory	10090	Loner	105
"""


def scores(ranking):
    return dict(zip(ranking.table["gene"], ranking.table["score"], strict=True))


def contents(db):
    """Everything in the graph but the marker, in an order that does not depend on how it got there."""
    nodes = db.query("MATCH (n) WHERE NOT n:Genesift RETURN labels(n) AS labels, properties(n) AS node")
    links = db.query("MATCH (a)-[r]->(b) RETURN a.id AS a, type(r) AS type, properties(r) AS link, b.id AS b")
    return [
        sorted(
            repr([sorted(cell.items()) if isinstance(cell, dict) else cell for cell in row]) for row in table.to_numpy()
        )
        for table in (nodes, links)
    ]


def one(db, cypher, **parameters):
    return db.query(cypher, parameters).iloc[0, 0]
