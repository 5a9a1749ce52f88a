CREATE CONSTRAINT genesift_%label%_id IF NOT EXISTS FOR (n:%label%) REQUIRE n.id IS UNIQUE
