//go:build unix

package ahead

import (
	"os/exec"
	"syscall"
)

// tether starts a shell, in a process group of its own, that runs script once this process dies: its input is a pipe
// that only we hold. Nothing inside a process can clean up after SIGKILL. release kills the group, shell included.
func tether(script string, args ...string) (group int, release func(), err error) {
	shell := exec.Command("/bin/sh", append([]string{"-c", "read line; " + script, "predict-lsp-cleanup"}, args...)...)
	shell.Dir, shell.Env, shell.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := shell.StdinPipe(); err != nil {
		return 0, nil, err
	}
	if err := shell.Start(); err != nil {
		return 0, nil, err
	}
	return shell.Process.Pid, func() {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL)
		_ = shell.Wait()
	}, nil
}

// runFamily runs cmd, and kills whatever it started when it ends, is cancelled, or this process dies.
func runFamily(cmd *exec.Cmd) error {
	group, release, err := tether("kill -s KILL 0")
	if err != nil {
		return err
	}
	defer release()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	return cmd.Run()
}

// removeOnCrash removes dir if this process dies before disarm is called.
func removeOnCrash(dir string) (disarm func()) {
	// The second try comes after the check, which may still be writing, has been killed.
	_, release, err := tether(`rm -rf -- "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf -- "$1"; }`, dir)
	if err != nil {
		return func() {}
	}
	return release
}
