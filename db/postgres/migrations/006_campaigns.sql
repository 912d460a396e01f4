CREATE TABLE directory (
    guild_id bigint PRIMARY KEY,
    server_id bigint NOT NULL,
    name text NOT NULL,
    archived bigint NOT NULL
);
CREATE INDEX directory_by_server ON directory (server_id, archived);

CREATE TABLE claims (
    server_id bigint NOT NULL,
    channel_id bigint NOT NULL,
    guild_id bigint NOT NULL REFERENCES directory,
    PRIMARY KEY (server_id, channel_id)
);

CREATE TABLE gms (
    guild_id bigint NOT NULL REFERENCES directory,
    user_id bigint NOT NULL,
    PRIMARY KEY (guild_id, user_id)
);
CREATE INDEX gms_by_user ON gms (user_id);

CREATE INDEX fights_by_channel ON fights (channel_id);
