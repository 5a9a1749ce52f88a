// In many transactions, since a retired source is never read and can be cleared at leisure.
MATCH (node:%start%)
CALL (node) {
  MATCH (node)-[link:%type% {source: $id}]->()
  DELETE link
} IN TRANSACTIONS OF 500 ROWS
