-- The pictures of battle maps, as JPEG in base64. One stays while a fight, an undo step or a prepared fight has its id.
CREATE TABLE map_pictures (
    guild_id bigint NOT NULL,
    id text NOT NULL,
    data text NOT NULL,
    PRIMARY KEY (guild_id, id)
);
