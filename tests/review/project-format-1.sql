PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,
    owner TEXT NOT NULL,
    parts TEXT NOT NULL,
    done INTEGER NOT NULL,
    revision INTEGER NOT NULL REFERENCES decisions,
    PRIMARY KEY (task, subject, owner)
);
INSERT INTO "answers" VALUES('validate',2,'A','{"5:13": {"start": 5, "end": 13, "kind": "drug", "event": "stop", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}',1,1);
INSERT INTO "answers" VALUES('validate',2,'B','{"5:13": {"start": 5, "end": 13, "kind": "drug", "event": "hold", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}',1,2);
INSERT INTO "answers" VALUES('validate',2,'','{"5:13": {"start": 5, "end": 13, "kind": "drug", "event": "hold", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}',1,3);
INSERT INTO "answers" VALUES('validate',3,'A','{}',1,4);
INSERT INTO "answers" VALUES('episodes-1',1,'A','{"1": {"drug": "warfarin", "status": "held", "reason": "procedure", "end_date": "2024-03-01"}}',1,5);
INSERT INTO "answers" VALUES('improve',1,'','{"6:14": {"start": 6, "end": 14, "kind": "drug", "event": "continue", "reason": "", "reason_start": null, "reason_end": null, "checked": true}}',1,6);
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
INSERT INTO "decisions" VALUES(1,'validate',2,'A','A','2027-01-08T11:07:05+00:00','[{"key": "5:13", "before": null, "after": {"start": 5, "end": 13, "kind": "drug", "event": "stop", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}]',1);
INSERT INTO "decisions" VALUES(2,'validate',2,'B','B','2027-01-08T11:07:05+00:00','[{"key": "5:13", "before": null, "after": {"start": 5, "end": 13, "kind": "drug", "event": "hold", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}]',1);
INSERT INTO "decisions" VALUES(3,'validate',2,'','A','2027-01-08T11:07:05+00:00','[{"key": "5:13", "before": {"start": 5, "end": 13, "kind": "drug", "event": "", "reason": "", "reason_start": null, "reason_end": null, "checked": false}, "after": {"start": 5, "end": 13, "kind": "drug", "event": "hold", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}]',1);
INSERT INTO "decisions" VALUES(4,'validate',3,'A','A','2027-01-08T11:07:05+00:00','[]',1);
INSERT INTO "decisions" VALUES(5,'episodes-1',1,'A','A','2027-01-08T11:07:05+00:00','[{"key": "1", "before": null, "after": {"drug": "warfarin", "status": "held", "reason": "procedure", "end_date": "2024-03-01"}}]',1);
INSERT INTO "decisions" VALUES(6,'improve',1,'','A','2027-01-08T11:07:05+00:00','[{"key": "6:14", "before": {"start": 6, "end": 14, "kind": "drug", "event": "continue", "reason": "", "reason_start": null, "reason_end": null, "checked": false, "confidence": 0.9}, "after": {"start": 6, "end": 14, "kind": "drug", "event": "continue", "reason": "", "reason_start": null, "reason_end": null, "checked": true}}]',1);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('model','by hand 1');
INSERT INTO "facts" VALUES('medtrail','0.1.0');
INSERT INTO "facts" VALUES('created','2027-01-08T11:07:04+00:00');
INSERT INTO "facts" VALUES('notes','3');
CREATE TABLE items (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL REFERENCES notes,  -- a patient is known by the first of their notes
    position INTEGER NOT NULL,
    stratum TEXT NOT NULL,
    episodes TEXT,  -- the model's, for a patient
    PRIMARY KEY (task, subject),
    UNIQUE (task, position)
) WITHOUT ROWID;
INSERT INTO "items" VALUES('episodes-1',1,1,'discontinued','[{"drug": "warfarin", "status": "discontinued", "reason": "procedure", "end_date": "2024-03-01"}]');
INSERT INTO "items" VALUES('episodes-1',3,2,'nothing found','[]');
INSERT INTO "items" VALUES('improve',1,1,'sampled',NULL);
INSERT INTO "items" VALUES('improve',2,2,'sampled',NULL);
INSERT INTO "items" VALUES('improve',3,3,'sampled',NULL);
INSERT INTO "items" VALUES('validate',1,3,'continuing',NULL);
INSERT INTO "items" VALUES('validate',2,1,'discontinued',NULL);
INSERT INTO "items" VALUES('validate',3,2,'nothing found',NULL);
CREATE TABLE mentions (
    note INTEGER NOT NULL REFERENCES notes,
    start INTEGER, "end" INTEGER, text TEXT, kind TEXT, drug TEXT, rxcui TEXT, drug_class TEXT,
    event TEXT, status TEXT, planned INTEGER, confidence REAL, reason TEXT, reason_category TEXT, reason_text TEXT,
    switched_to TEXT, dose TEXT, event_date TEXT, section TEXT, sentence TEXT
);
INSERT INTO "mentions" VALUES(1,6,14,'warfarin','drug','warfarin','','','continue','continuing',0,0.9,'','','','','','','','Takes warfarin.');
INSERT INTO "mentions" VALUES(2,5,13,'warfarin','drug','warfarin','','','stop','discontinued',0,0.9,'procedure','Drug_Modification','surgery','','','','','Held warfarin for surgery.');
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    note_id TEXT NOT NULL,
    patient_id TEXT NOT NULL,
    note_date TEXT NOT NULL,
    stratum TEXT NOT NULL,
    digest BLOB NOT NULL,  -- of the id, patient, date and text
    text TEXT NOT NULL
);
INSERT INTO "notes" VALUES(1,'n1','p1','2024-01-01','continuing',X'2E5AA6FDD1641889A151D064B944A66D','Takes warfarin.');
INSERT INTO "notes" VALUES(2,'n2','p1','2024-03-01','discontinued',X'B68FEFC0A1B650C704BFFF7C2950B5A8','Held warfarin for surgery.');
INSERT INTO "notes" VALUES(3,'n3','p2','2024-01-01','nothing found',X'E948CC8ADBD352CACE43B8DDD7CF1488','She is well.');
CREATE TABLE reveals (note INTEGER NOT NULL, reviewer TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (note, reviewer));
INSERT INTO "reveals" VALUES(1,'A',5);
INSERT INTO "reveals" VALUES(2,'A',5);
INSERT INTO "reveals" VALUES(3,'A',5);
CREATE TABLE samples (task TEXT PRIMARY KEY, design TEXT NOT NULL);
INSERT INTO "samples" VALUES('validate','{"size": 100, "seed": 0, "marks_names": false, "drugs": [], "ingredients": [], "strata": {"discontinued": 1, "continuing": 1, "nothing found": 1}}');
INSERT INTO "samples" VALUES('episodes-1','{"size": 50, "seed": 0, "marks_names": false, "drugs": ["warfarin"], "ingredients": ["warfarin"], "strata": {"discontinued": 1, "nothing found": 1}}');
CREATE TABLE verdicts (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('single', 'agreed', 'disputed', 'settled')),
    parts TEXT NOT NULL,
    revision INTEGER NOT NULL REFERENCES decisions,
    PRIMARY KEY (task, subject)
);
INSERT INTO "verdicts" VALUES('validate',2,'settled','{"5:13": {"start": 5, "end": 13, "kind": "drug", "event": "hold", "reason": "procedure", "reason_start": null, "reason_end": null, "checked": true}}',3);
INSERT INTO "verdicts" VALUES('validate',3,'single','{}',4);
INSERT INTO "verdicts" VALUES('episodes-1',1,'single','{"1": {"drug": "warfarin", "status": "held", "reason": "procedure", "end_date": "2024-03-01"}}',5);
INSERT INTO "verdicts" VALUES('improve',1,'single','{"6:14": {"start": 6, "end": 14, "kind": "drug", "event": "continue", "reason": "", "reason_start": null, "reason_end": null, "checked": true}}',6);
CREATE INDEX notes_by_patient ON notes (patient_id);
CREATE INDEX mentions_by_note ON mentions (note);
COMMIT;
