-- A row of `people` is an account. Linked accounts name the one whose id stands for the person.
ALTER TABLE people ADD COLUMN joined_to INTEGER REFERENCES people;
CREATE INDEX people_by_person ON people (joined_to) WHERE joined_to IS NOT NULL;

-- It holds the ratings from games in the lobby.
INSERT INTO communities (id, platform, address) VALUES (0, 'lobby', 'lobby');

-- `place` is where the club's challenges and tournaments are posted.
CREATE TABLE club_members (
    community INTEGER PRIMARY KEY REFERENCES communities,
    club      INTEGER NOT NULL,
    place     INTEGER NOT NULL REFERENCES places,
    name      TEXT NOT NULL
);
CREATE INDEX club_members_by_club ON club_members (club);

-- Unused codes for linking accounts, and for joining a club.
CREATE TABLE invitations (
    code    TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    person  INTEGER NOT NULL REFERENCES people,
    expires REAL NOT NULL,
    state   TEXT NOT NULL
) WITHOUT ROWID;

-- Where each game belongs, and the thread that the bot has opened for it there.
CREATE TABLE game_places (
    game      TEXT NOT NULL REFERENCES games (id),
    place     INTEGER NOT NULL REFERENCES places,
    community INTEGER NOT NULL REFERENCES communities,
    thread    TEXT,
    PRIMARY KEY (game, place)
) WITHOUT ROWID;
CREATE INDEX game_places_by_community ON game_places (community);
CREATE INDEX game_places_by_thread ON game_places (thread) WHERE thread IS NOT NULL;
INSERT INTO game_places SELECT id, json_extract(state, '$.place'), community, thread FROM games;
DROP INDEX games_by_thread;
DROP INDEX games_by_community;
ALTER TABLE games DROP COLUMN thread;
CREATE INDEX games_going ON games (number) WHERE ended_at IS NULL;

-- Until now everyone has played where the challenge was made or the event was created.
CREATE TEMPORARY VIEW seats AS
    SELECT places.id AS place, json_object('platform', platform, 'community', community, 'place', places.id) AS seat
    FROM places JOIN communities ON communities.id = community;

UPDATE games SET state = json_set(json_remove(state, '$.platform'), '$.seats', json_array(
    json_set(seat, '$.account', white), json_set(seat, '$.account', black)
)) FROM seats WHERE seats.place = json_extract(state, '$.place');

UPDATE challenges SET state = json_set(
    json_remove(state, '$.platform', '$.community', '$.place'),
    '$.seat', json_set(seat, '$.account', challenger),
    '$.invited', json(iif(opponent IS NULL, 'null', json_set(seat, '$.account', opponent)))
) FROM seats WHERE seats.place = json_extract(state, '$.place');

UPDATE tournaments SET state = json_set(
    state,
    '$.organiser_account', json_extract(state, '$.organiser'),
    '$.entrants', json((
        SELECT json_group_array(json_set(value, '$.seat', json_set(seat, '$.account', json_extract(value, '$.person'))))
        FROM json_each(tournaments.state, '$.entrants')
    ))
) FROM seats WHERE seats.place = tournaments.place;
DROP VIEW seats;

-- It now also lists who has left or been removed. `community` is where an entrant plays.
ALTER TABLE tournament_people ADD COLUMN community INTEGER REFERENCES communities;
CREATE INDEX tournament_people_by_community ON tournament_people (community);
INSERT OR IGNORE INTO tournament_people (person, tournament)
    SELECT value, tournaments.id FROM tournaments, json_each(state, '$.removed')
    UNION SELECT value, tournaments.id FROM tournaments, json_each(state, '$.left');

-- Who gets a game's boards by direct message, and from which community they saw it.
CREATE TABLE watchers (
    game      TEXT NOT NULL REFERENCES games (id),
    person    INTEGER NOT NULL REFERENCES people,
    community INTEGER NOT NULL REFERENCES communities,
    PRIMARY KEY (game, person)
) WITHOUT ROWID;
CREATE INDEX watchers_by_person ON watchers (person);

-- Who wants to hear when someone seeks a game, and where they would play it.
CREATE TABLE subscriptions (
    variant   TEXT NOT NULL,
    person    INTEGER NOT NULL REFERENCES people,
    community INTEGER NOT NULL REFERENCES communities,
    place     INTEGER NOT NULL REFERENCES places,
    PRIMARY KEY (variant, person, community)
) WITHOUT ROWID;
CREATE INDEX subscriptions_by_person ON subscriptions (person);
ALTER TABLE people ADD COLUMN notified_at REAL NOT NULL DEFAULT 0;
