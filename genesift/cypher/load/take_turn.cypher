CREATE (:Genesift {name: 'turn to load'})
