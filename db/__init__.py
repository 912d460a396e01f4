"""All the SQL, on aiosqlite. Internal."""
