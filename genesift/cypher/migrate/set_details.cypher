UNWIND $runs AS changed
MATCH (run:Run {name: changed.name})
SET run.details = changed.details
