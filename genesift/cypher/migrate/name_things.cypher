// Modules get the title that Browser shows, and runs the disease whose genes they were made from.
CALL () {
  MATCH (module:Module) WHERE module.collection IS NOT NULL
  SET module.title = coalesce(module.title, replace(toStringOrNull(module.name), '_', ' '))
}
UNWIND $runs AS named
MATCH (run:Run {name: named.name})
SET run.disease = coalesce(run.disease, named.disease)
