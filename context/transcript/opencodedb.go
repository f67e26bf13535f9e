package transcript

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite" // the driver
)

// An openCodeSession is a row of the database. Those of sub-agents are never read.
type openCodeSession struct {
	id, directory, revert string
	updated               int64
}

// useOpenCode opens a database for reading alone, which is safe while OpenCode runs, and lists its sessions, oldest first.
func useOpenCode(path string, use func(*sql.DB, []openCodeSession) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(2000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	var sessions []openCodeSession
	var s openCodeSession
	err = eachRow(db, "SELECT id, directory, coalesce(revert, 'null'), time_updated FROM session WHERE parent_id IS NULL ORDER BY time_created, id",
		nil, []any{&s.id, &s.directory, &s.revert, &s.updated}, func() error {
			sessions = append(sessions, s)
			return nil
		})
	if err != nil {
		return fmt.Errorf("not readable as OpenCode's database (%w), so %w", err, ErrUnknown)
	}
	return use(db, sessions)
}

func eachRow(db *sql.DB, query string, arguments, fields []any, visit func() error) error {
	rows, err := db.Query(query, arguments...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

const selectOpenCodeMessages = `SELECT json_object('info', json_set(data, '$.id', id), 'parts', json((
		SELECT json_group_array(json_remove(data, '$.state.output', '$.state.attachments', '$.url'))
		FROM (SELECT data FROM part WHERE message_id = message.id AND json_valid(data) ORDER BY id))))
	FROM message WHERE session_id = ? AND json_valid(data) ORDER BY time_created, id`

func dumpOpenCode(w io.Writer, path, conversation string) error {
	return useOpenCode(path, func(db *sql.DB, sessions []openCodeSession) error {
		for _, s := range sessions {
			if conversation != "" && s.id != conversation {
				continue
			}
			info := map[string]any{"id": s.id, "directory": s.directory, "revert": gjson.Parse(s.revert).Value()}
			if err := json.NewEncoder(w).Encode(map[string]any{"info": info, "messages": []any{}}); err != nil {
				return err
			}
			var message string
			err := eachRow(db, selectOpenCodeMessages, []any{s.id}, []any{&message}, func() error {
				_, err := io.WriteString(w, message+"\n")
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func openCodeSessions(path string) (logs []Log) {
	_ = useOpenCode(path, func(_ *sql.DB, sessions []openCodeSession) error { // a database that cannot be read has none
		for _, s := range sessions {
			logs = append(logs, Log{Path: path + "#" + s.id, Modified: time.UnixMilli(s.updated)})
		}
		return nil
	})
	return logs
}
