CREATE TABLE erasures (
    id text COLLATE "C" PRIMARY KEY
);

-- When a process last had each shard connected. SQLite serves one process, and has no such table.
CREATE TABLE shards (
    shard_count bigint NOT NULL,
    shard_id bigint NOT NULL,
    seen timestamptz NOT NULL,
    PRIMARY KEY (shard_count, shard_id)
);
