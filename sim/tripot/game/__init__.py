"""The interface that every game meets, and the loop, records and tables made from it."""
