-- What a campaign keeps beside its members, as JSON: treasure, prepared fights and reminders.
-- `user_id` is who wrote it, or 0. `due` is when a reminder is to be sent.
CREATE TABLE documents (
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    due INTEGER,
    data TEXT NOT NULL,
    PRIMARY KEY (guild_id, kind, id)
);
CREATE INDEX documents_by_user ON documents (user_id);
CREATE INDEX documents_due ON documents (due) WHERE due IS NOT NULL;

-- Treasure was kept in tickets, for a week.
INSERT INTO documents (guild_id, kind, id, name, user_id, at, data)
SELECT guild_id, 'loot', id, '', actor_id, at, data FROM tickets WHERE data LIKE '{"lots":%';
DELETE FROM tickets WHERE data LIKE '{"lots":%';

-- What has happened in a campaign, for all to read. `user_id` is whose character a line names, or 0.
-- The lines of one edit share a `mark`, by which an undo takes them out.
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    mark TEXT NOT NULL,
    at INTEGER NOT NULL,
    note TEXT NOT NULL
);
CREATE INDEX log_by_campaign ON log (guild_id, mark);
CREATE INDEX log_by_user ON log (user_id);
