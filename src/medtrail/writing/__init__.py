"""Write results: tables, the formats of warehouses and labelling tools, and the record of a run."""
