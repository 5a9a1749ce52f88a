// Modules show their importance in the species' newest module run, whatever its method.
CALL () {
  MATCH (module:Module {species: $species}) WHERE module.importance_run IS NOT NULL
  REMOVE module.importance, module.importance_run
}
MATCH (run:Run {species: $species, family: 'modules'}) WHERE EXISTS { (run)-[:KEEPS]->(:Attachment) }
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[ranked:RANKED]->(module) WHERE module:Module
SET module.importance = ranked.score, module.importance_run = run.name
