-- A change here needs a new FORMAT_VERSION in reading/labelled/review_project.py, and a way to open the old one.
PRAGMA user_version = 1;

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The notes and the model's mentions never change once the project is made.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    note_id TEXT NOT NULL,
    patient_id TEXT NOT NULL,
    note_date TEXT NOT NULL,
    stratum TEXT NOT NULL,
    digest BLOB NOT NULL,  -- of the id, patient, date and text
    text TEXT NOT NULL
);
CREATE INDEX notes_by_patient ON notes (patient_id);

CREATE TABLE mentions (
    note INTEGER NOT NULL REFERENCES notes,
    start INTEGER, "end" INTEGER, text TEXT, kind TEXT, drug TEXT, rxcui TEXT, drug_class TEXT,
    event TEXT, status TEXT, planned INTEGER, confidence REAL, reason TEXT, reason_category TEXT, reason_text TEXT,
    switched_to TEXT, dose TEXT, event_date TEXT, section TEXT, sentence TEXT
);
CREATE INDEX mentions_by_note ON mentions (note);

-- A task is 'improve', 'validate' (a sample of notes) or 'episodes-N' (a sample of patients).
CREATE TABLE samples (task TEXT PRIMARY KEY, design TEXT NOT NULL);

CREATE TABLE items (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL REFERENCES notes,  -- a patient is known by the first of their notes
    position INTEGER NOT NULL,
    stratum TEXT NOT NULL,
    episodes TEXT,  -- the model's, for a patient
    PRIMARY KEY (task, subject),
    UNIQUE (task, position)
) WITHOUT ROWID;

-- Every decision ever made. Rows are only added.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,
    owner TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    decided_at TEXT NOT NULL,  -- UTC
    changes TEXT NOT NULL,  -- mentions or episodes, each before and after
    done INTEGER NOT NULL
);

-- Where the decisions have led. The owner is a reviewer, or '' for what all share: improvements and settlements.
CREATE TABLE answers (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,
    owner TEXT NOT NULL,
    parts TEXT NOT NULL,
    done INTEGER NOT NULL,
    revision INTEGER NOT NULL REFERENCES decisions,
    PRIMARY KEY (task, subject, owner)
);

-- The labels that stand for an item that someone has finished.
CREATE TABLE verdicts (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('single', 'agreed', 'disputed', 'settled')),
    parts TEXT NOT NULL,
    revision INTEGER NOT NULL REFERENCES decisions,
    PRIMARY KEY (task, subject)
);

-- Who has seen the model's answer on which note, and after which decision.
CREATE TABLE reveals (note INTEGER NOT NULL, reviewer TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (note, reviewer));
