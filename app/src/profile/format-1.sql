-- Times are seconds since the Unix epoch.

CREATE TABLE history (
    url TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    visits INTEGER NOT NULL,
    last_visit INTEGER NOT NULL
) STRICT;

CREATE TABLE bookmarks (
    url TEXT NOT NULL,
    -- The names of the enclosing folders, outermost first, each ended by a line break.
    folder TEXT NOT NULL,
    title TEXT NOT NULL,
    added INTEGER NOT NULL,
    PRIMARY KEY (url, folder)
) STRICT;

-- The open tabs, in row order.
CREATE TABLE session (
    window INTEGER NOT NULL,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    -- The back and forward lists, in the engine's format. Where that cannot be read, `url` serves.
    trail BLOB NOT NULL,
    shown INTEGER NOT NULL
) STRICT;

-- No row before the first launch.
CREATE TABLE last_run (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    ended INTEGER NOT NULL
) STRICT;

CREATE TABLE permissions (
    origin TEXT NOT NULL,
    permission TEXT NOT NULL,
    allowed INTEGER NOT NULL,
    PRIMARY KEY (origin, permission)
) STRICT;

CREATE TABLE zooms (
    origin TEXT PRIMARY KEY,
    percent INTEGER NOT NULL
) STRICT;

CREATE TABLE grants (
    origin TEXT NOT NULL,
    tool TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (origin, tool)
) STRICT;

CREATE TABLE chats (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    updated INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
