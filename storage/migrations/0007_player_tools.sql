-- A side's conditional moves. They hold only at that stage of their game.
CREATE TABLE conditionals (
    game  TEXT NOT NULL REFERENCES games (id),
    color TEXT NOT NULL,
    stage INTEGER NOT NULL,
    lines TEXT NOT NULL,
    PRIMARY KEY (game, color)
) WITHOUT ROWID;

-- The line that an account last looked at with `try`.
CREATE TABLE tried_lines (
    game   TEXT NOT NULL REFERENCES games (id),
    person INTEGER NOT NULL REFERENCES people,
    stage  INTEGER NOT NULL,
    moves  TEXT NOT NULL,
    PRIMARY KEY (game, person)
) WITHOUT ROWID;

CREATE TABLE game_notes (
    person INTEGER NOT NULL REFERENCES people,
    game   TEXT NOT NULL REFERENCES games (id),
    text   TEXT NOT NULL,
    PRIMARY KEY (person, game)
) WITHOUT ROWID;

-- The messages that a later one will edit or remove: a tournament's entry list, and a game's latest board.
CREATE TABLE live_messages (
    place   INTEGER NOT NULL REFERENCES places,
    subject TEXT NOT NULL,
    message TEXT NOT NULL,
    channel TEXT NOT NULL,
    thread  TEXT,
    is_root INTEGER NOT NULL,
    PRIMARY KEY (place, subject)
) WITHOUT ROWID;
