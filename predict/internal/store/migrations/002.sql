-- The program also removes the secrets and pastes that format 1 let through; see upgrade.go.

-- When each scope was last forgotten, so that a write that was waiting, or a log that is caught up later, cannot undo it.
-- A scope is the hash of everything, of a project or of a conversation, or of "anything at all".
CREATE TABLE sweeps (scope INTEGER PRIMARY KEY, time INTEGER NOT NULL);

-- Projects that came with an export and have not been found on this machine yet: the old folder, and how to know it.
CREATE TABLE strays (id INTEGER PRIMARY KEY, body BLOB NOT NULL);

-- 1 if the text was only put in lower case before it was hashed, 2 if its Unicode form was made plain too.
ALTER TABLE erasures ADD COLUMN folding INTEGER NOT NULL DEFAULT 1;
