// The labels that we would use and that already have nodes.
UNWIND $labels + ['Source', 'Run', 'Attachment'] AS label
WITH label WHERE EXISTS { MATCH (:$(label)) }
RETURN label
