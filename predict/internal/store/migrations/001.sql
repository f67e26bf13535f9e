-- Every BLOB named body is sealed: encrypted when the store has a key. Times are Unix milliseconds.

CREATE TABLE vault (
  secret BLOB NOT NULL,                 -- keys the hashes; with a key command, sealed together with the data key
  salt BLOB,                            -- NULL unless the store is encrypted
  forgettings INTEGER NOT NULL          -- running servers reload when this moves
);

CREATE TABLE prompts (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a reference to a forgotten prompt leads nowhere
  time INTEGER NOT NULL,
  previous INTEGER NOT NULL,
  body BLOB NOT NULL
);

-- Where each prompt was seen, as hashes. A sighting outlives its prompt, which keeps it forgotten.
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY,
  prompt INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  moment INTEGER,
  script INTEGER NOT NULL,
  answer INTEGER NOT NULL,
  next INTEGER NOT NULL,
  time INTEGER NOT NULL,
  timed INTEGER NOT NULL,
  live INTEGER NOT NULL,
  named INTEGER NOT NULL,
  paired INTEGER NOT NULL
);
CREATE INDEX sightings_by_slot ON sightings (slot);
CREATE INDEX sightings_by_moment ON sightings (moment) WHERE moment IS NOT NULL;
CREATE INDEX sightings_by_script ON sightings (script, timed, answer);

CREATE TABLE digests (
  prompt INTEGER PRIMARY KEY,
  conversation INTEGER NOT NULL,
  body BLOB NOT NULL
);
CREATE INDEX digests_by_conversation ON digests (conversation);

CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  project INTEGER NOT NULL,
  conversation INTEGER NOT NULL,
  name INTEGER NOT NULL,
  time INTEGER NOT NULL,
  body BLOB NOT NULL,
  UNIQUE (kind, project, conversation, name)
);

-- The length and hash of each text that was forgotten.
CREATE TABLE erasures (id INTEGER PRIMARY KEY, body BLOB NOT NULL);

CREATE TABLE logs (path INTEGER PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL);

CREATE TABLE results (
  time INTEGER NOT NULL,
  project INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  source TEXT NOT NULL,
  p REAL NOT NULL,
  empty INTEGER NOT NULL,
  agreement INTEGER NOT NULL,
  samples INTEGER NOT NULL,
  saved INTEGER NOT NULL
);

CREATE TABLE days (day TEXT PRIMARY KEY, requests INTEGER NOT NULL, tokens INTEGER NOT NULL);

CREATE TABLE spending (
  purpose TEXT PRIMARY KEY,
  count INTEGER NOT NULL,
  requests INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cost REAL NOT NULL
);
