// Any Run node of this name, ours or not.
MATCH (run:Run {name: $name})
RETURN run.name AS name
