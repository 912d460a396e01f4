-- The erasures that this database has had, each by a random id that names nobody. db/erasures.py explains.
CREATE TABLE erasures (
    id TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
