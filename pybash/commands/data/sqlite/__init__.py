"""sqlite3. `database` confines the engine, `modes` prints rows, `session` runs scripts, `dots` dot commands."""
