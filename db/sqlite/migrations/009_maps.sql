-- The pictures of battle maps, as JPEG in base64. One stays while a fight, an undo step or a prepared fight has its id.
CREATE TABLE map_pictures (
    guild_id INTEGER NOT NULL,
    id TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (guild_id, id)
);
