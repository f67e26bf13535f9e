package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// agents are the running copies of one program that could have opened a prompt file.
type agents struct {
	count   int
	started time.Time // the one that this process descends from, or else the first; zero if none runs
}

// ancestors returns the processes that this one descends from, nearest first.
func ancestors() (pids []int32) {
	for pid := int32(os.Getppid()); pid > 0 && !slices.Contains(pids, pid); {
		pids = append(pids, pid)
		pid, _ = (&process.Process{Pid: pid}).Ppid() // 0 at the top, or for another user's
	}
	return pids
}

// runningAgents looks only at the name, folder and start of processes. One that cannot be seen does not count.
func runningAgents(program string, inProject func(folder string) bool) (found agents) {
	pids, _ := process.Pids()
	copies := map[int32]*process.Process{}
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		if words, _ := p.CmdlineSlice(); isProgram(words, program) {
			if folder, _ := p.Cwd(); inProject(folder) {
				copies[pid] = p
			}
		}
	}
	own, descends := ancestors(), false
	for pid, p := range copies {
		if parent, _ := p.Ppid(); copies[parent] != nil {
			continue // a launcher and the program that it starts are one agent
		}
		found.count++
		created, err := p.CreateTime()
		started, ours := time.UnixMilli(created).Add(-time.Second), slices.Contains(own, pid) // the clock of processes is coarse
		if err == nil && !descends && (ours || found.started.IsZero() || started.Before(found.started)) {
			found.started, descends = started, ours
		}
	}
	return found
}

// isProgram reports whether a command line runs program, by itself or as a script, and not as a service for other copies.
func isProgram(words []string, program string) bool {
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })
	name := func(i int) string {
		if i >= len(words) {
			return ""
		}
		return strings.TrimSuffix(filepath.Base(words[i]), filepath.Ext(words[i]))
	}
	at := 0
	if name(0) == "node" || name(0) == "bun" {
		at = 1
	}
	return name(at) == program && !strings.HasSuffix(name(at+1), "-server")
}

// registered returns the conversation that an agent has noted in folder, in a file named after its process.
// The agent is the one that this process descends from or, if the editor was already running, the only one in the project.
func (s search) registered(folder string) (id string) {
	noted := func(pid int32, key string) string {
		return fileValue(inFolder(folder, strconv.Itoa(int(pid))+".json"), key).Str
	}
	var running []int32
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if pid, err := strconv.ParseInt(strings.TrimSuffix(entry.Name(), ".json"), 10, 32); err == nil && s.includes(noted(int32(pid), "cwd")) {
			if alive, _ := process.PidExists(int32(pid)); alive {
				running = append(running, int32(pid))
			}
		}
	}
	for _, pid := range ancestors() {
		if slices.Contains(running, pid) {
			return noted(pid, "sessionId")
		}
	}
	if len(running) == 1 && s.agents.count <= 1 {
		return noted(running[0], "sessionId")
	}
	return ""
}
