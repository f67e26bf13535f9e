// Package bench measures the built binary over stdio. Memory and idleness are read from Linux's /proc.
//
//	go test -run '^$' -bench . -benchtime 1x -timeout 30m ./bench
package bench
