MATCH (run:Run {name: $name})
SET run.number = $number
