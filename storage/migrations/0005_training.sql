-- Whether the last position that a person asked for was an exercise, so that a bare move may be meant for it.
ALTER TABLE people ADD COLUMN practising INTEGER NOT NULL DEFAULT 0;

-- A person's lessons, puzzle rating and present exercise.
CREATE TABLE learners (
    person  INTEGER PRIMARY KEY REFERENCES people,
    version INTEGER NOT NULL,
    state   TEXT NOT NULL
);

CREATE TABLE seen_puzzles (
    person INTEGER NOT NULL REFERENCES people,
    puzzle TEXT NOT NULL,
    PRIMARY KEY (person, puzzle)
) WITHOUT ROWID;

-- The bot's messages that showed an exercise, so that a reply to one is never taken for a move in a game.
CREATE TABLE exercise_posts (
    platform TEXT NOT NULL,
    message  TEXT NOT NULL,
    exercise TEXT NOT NULL,
    at       REAL NOT NULL,
    PRIMARY KEY (platform, message)
) WITHOUT ROWID;

-- A community's daily puzzle, and who has solved today's.
CREATE TABLE dailies (
    community INTEGER PRIMARY KEY REFERENCES communities,
    state     TEXT NOT NULL
);
CREATE TABLE daily_solvers (
    community INTEGER NOT NULL REFERENCES dailies ON DELETE CASCADE,
    person    INTEGER NOT NULL REFERENCES people,
    PRIMARY KEY (community, person)
) WITHOUT ROWID;

-- A review has the id of its game. One of a record that was given has an id of its own, and an owner.
CREATE TABLE reviews (
    id    TEXT NOT NULL UNIQUE,
    owner INTEGER REFERENCES people,
    state TEXT NOT NULL
);
CREATE INDEX reviews_by_owner ON reviews (owner);

-- The unfinished review that a person is waiting for.
CREATE TABLE review_requests (
    person INTEGER PRIMARY KEY REFERENCES people,
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE
);
