-- When one server of a platform was unavailable. While that lasts, `ends` is the latest that it may count.
CREATE TABLE community_outages (
    community INTEGER NOT NULL REFERENCES communities,
    starts    REAL NOT NULL,
    ends      REAL NOT NULL,
    lasting   INTEGER NOT NULL
);
CREATE INDEX community_outages_by_end ON community_outages (community, ends);

-- The last turn of each game whose board could not be delivered, and why.
CREATE TABLE unreached (
    game   TEXT PRIMARY KEY REFERENCES games (id),
    stage  INTEGER NOT NULL,
    reason TEXT NOT NULL,
    told   INTEGER NOT NULL
) WITHOUT ROWID;

-- What a person is called in one community, where that differs from their name.
CREATE TABLE nicknames (
    person    INTEGER NOT NULL REFERENCES people,
    community INTEGER NOT NULL REFERENCES communities,
    name      TEXT NOT NULL,
    PRIMARY KEY (person, community)
) WITHOUT ROWID;

-- What a yes and a no to one of the bot's messages run, and for whom. Without a person, anyone may answer.
CREATE TABLE answers (
    platform TEXT NOT NULL,
    message  TEXT NOT NULL,
    yes      INTEGER NOT NULL,
    person   INTEGER REFERENCES people,
    line     TEXT NOT NULL,
    stage    INTEGER,
    at       REAL NOT NULL,
    PRIMARY KEY (platform, message, yes)
) WITHOUT ROWID;

-- A private thread. What began there is shown nowhere else in its community.
ALTER TABLE places ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
