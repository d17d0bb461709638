-- Finished games in which two people have both moved, in the order in which they ended.
-- A corrected result is rated again from its place here.
CREATE TABLE rating_order (
    serial    INTEGER PRIMARY KEY,
    community INTEGER NOT NULL REFERENCES communities,
    variant   TEXT NOT NULL,
    game      TEXT NOT NULL UNIQUE REFERENCES games (id)
);
CREATE INDEX rating_order_by_list ON rating_order (community, variant, serial);
-- Format 2 also rated games without a move by each player. Those keep their place, and their effect.
INSERT INTO rating_order (community, variant, game)
    SELECT community, json_extract(state, '$.terms.variant_id'), id FROM games
    WHERE ended_at IS NOT NULL AND white != black AND 1 NOT IN (white, black)
        AND (json_extract(state, '$.ply') >= 2 OR json_extract(state, '$.rating_changes') IS NOT NULL)
    ORDER BY ended_at, number;

-- The players of a tournament game who have not been seen since it began.
CREATE TABLE unseen (
    person     INTEGER NOT NULL REFERENCES people,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    game       TEXT NOT NULL,
    PRIMARY KEY (person, tournament, game)
) WITHOUT ROWID;
INSERT INTO unseen
    SELECT CASE side WHEN 0 THEN white ELSE black END, json_extract(state, '$.tournament'), id
    FROM games, (SELECT 0 AS side UNION ALL SELECT 1)
    WHERE ended_at IS NULL AND json_extract(state, '$.tournament') IS NOT NULL
        AND json_extract(state, '$.ply') <= side
        AND (json_extract(state, '$.terms.setup') != 'choose' OR json_array_length(state, '$.answers') = 0);

-- Results that a player has entered for their own game. An answered one stays until it would have lapsed.
CREATE TABLE proposals (
    subject  TEXT PRIMARY KEY,
    code     TEXT NOT NULL,
    proposer INTEGER NOT NULL REFERENCES people,
    opponent INTEGER NOT NULL REFERENCES people,
    made_at  REAL NOT NULL,
    state    TEXT NOT NULL
);
CREATE INDEX proposals_by_code ON proposals (code);
CREATE INDEX proposals_by_proposer ON proposals (proposer);
CREATE INDEX proposals_by_opponent ON proposals (opponent);

-- By a hash of the account, so that `forget` erases the person and does not renew the year's allowance.
CREATE TABLE used_holidays (
    digest    TEXT NOT NULL,
    community INTEGER NOT NULL REFERENCES communities,
    year      INTEGER NOT NULL,
    seconds   REAL NOT NULL,
    PRIMARY KEY (digest, community, year)
) WITHOUT ROWID;

-- Each event's log says who has left it, and not come back since.
UPDATE tournaments SET state = json_set(state, '$.left', json((
    SELECT json_group_array(DISTINCT json_extract(went.state, '$.by')) FROM tournament_log AS went
    WHERE went.tournament = tournaments.id AND json_extract(went.state, '$.action') = 'left' AND NOT EXISTS (
        SELECT 1 FROM tournament_log AS came
        WHERE came.tournament = went.tournament AND came.id > went.id
            AND json_extract(came.state, '$.action') IN ('joined', 'rejoined', 'added')
            AND coalesce(json_extract(came.state, '$.people[0]'), json_extract(came.state, '$.by'))
                = json_extract(went.state, '$.by')
    )
)));

-- It also shows admins' rulings: adjudications, and results and removals by anyone but the organiser.
UPDATE tournaments SET state = json_set(state, '$.admin_rulings', json((
    SELECT json_group_array(DISTINCT subject) FROM (
        SELECT
            coalesce('game ' || json_extract(state, '$.game'), 'player ' || json_extract(state, '$.people[0]'))
                AS subject,
            json_extract(state, '$.action') AS action,
            json_extract(state, '$.by') AS author,
            json_extract(state, '$.game') AS game,
            json_extract(state, '$.detail') AS detail,
            tournament
        FROM tournament_log
    )
    WHERE tournament = tournaments.id AND (
        (action = 'game ended' AND detail LIKE '% by adjudication')
        OR (author IS NOT json_extract(tournaments.state, '$.organiser')
            AND (action = 'removed' OR (action LIKE 'result %' AND game IS NOT NULL)))
    )
)));
