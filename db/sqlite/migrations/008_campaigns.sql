-- A server can have several campaigns. In every table, `guild_id` is now a campaign's id: for a server's first campaign
-- the server's own, and for any other a negative number. So no row moves.

-- A server's campaigns. A server that has no row here has only its first.
CREATE TABLE directory (
    guild_id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    archived INTEGER NOT NULL
);
CREATE INDEX directory_by_server ON directory (server_id, archived);

-- The channels, categories and threads that a campaign has claimed.
CREATE TABLE claims (
    server_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL REFERENCES directory,
    PRIMARY KEY (server_id, channel_id)
) WITHOUT ROWID;

-- Those who were made GMs by name, and not by a role.
CREATE TABLE gms (
    guild_id INTEGER NOT NULL REFERENCES directory,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
CREATE INDEX gms_by_user ON gms (user_id);

CREATE INDEX fights_by_channel ON fights (channel_id);
