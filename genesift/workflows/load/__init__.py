"""Put knowledge into the graph, and take it out again."""
