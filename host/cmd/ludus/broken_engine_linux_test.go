package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/player"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox/cache"
)

// roleVariable chooses the player of a program that a test starts: "broken", or "none" for one process.
const roleVariable = "LUDUS_TEST_PLAYER"

func init() {
	usual := player.Role
	play.ServePlayer("broken", builtin.Games(), obey)
	if player.Role = cmp.Or(os.Getenv(roleVariable), usual); player.Role == "none" {
		player.Role = ""
	}
}

// order is what a bot does in the broken engine, as if it had got through the first wall. It waits in the player's cache, under the bot's hash.
type order struct {
	Crash                                   bool
	DataFolder, HomeFile, Outside, Listener string
}

func give(t *testing.T, o order, pool string, bot []byte) (path string) {
	path = filepath.Join(cache.Folder(pool+"-"+string(cmp.Or(child.Highest(), "open"))), blob.Hash(bot))
	testkit.Must(0, os.WriteFile(path+".new", testkit.Must(json.Marshal(o)), 0o600))
	testkit.Must(0, os.Rename(path+".new", path))
	t.Cleanup(func() { os.Remove(path) })
	return path
}

func obey(bot contest.Bot) {
	var o order
	path := filepath.Join(os.Getenv(cache.Variable), bot.SHA256)
	if given, err := os.ReadFile(path); err != nil || json.Unmarshal(given, &o) != nil {
		return
	} else if o.Crash {
		panic("the engine is broken")
	} else if os.Remove(path) == nil {
		_ = os.WriteFile(path+".new", testkit.Must(json.Marshal(o.burgle(os.Getppid()))), 0o600)
		_ = os.Rename(path+".new", path+".loot")
	}
}

// burgle reports which attempts succeed. Each is harmless, and is aimed at what the test has made.
func (o order) burgle(parent int) map[string]bool {
	opens := func(path string, flags int) error {
		file, err := os.OpenFile(path, flags, 0o600)
		if err == nil {
			file.Close()
		}
		return err
	}
	attempts := map[string]func() error{
		"list the data folder": func() error { _, err := os.ReadDir(o.DataFolder); return err },
		"read the database":    func() error { return opens(filepath.Join(o.DataFolder, "ludus.db"), os.O_RDONLY) },
		"read at home":         func() error { return opens(o.HomeFile, os.O_RDONLY) },
		"change a mode":        func() error { return os.Chmod(o.HomeFile, 0o600) },
		"cut a file short":     func() error { return os.Truncate(o.HomeFile, 1) },
		"link into the cache":  func() error { return os.Symlink(o.HomeFile, filepath.Join(os.TempDir(), fmt.Sprint("link-", parent))) },
		"write outside":        func() error { return opens(o.Outside, os.O_WRONLY|os.O_CREATE) },
		"start a program":      exec.Command("/bin/true").Run,
		"signal the parent":    func() error { return syscall.Kill(parent, 0) },
		"signal its thread":    func() error { return syscall.Tgkill(parent, parent, 0) },
		"read its environment": func() error { return opens(fmt.Sprint("/proc/", parent, "/environ"), os.O_RDONLY) },
		"open its memory":      func() error { return opens(fmt.Sprint("/proc/", parent, "/mem"), os.O_RDONLY) },
		"connect": func() error {
			conn, err := net.Dial("tcp", o.Listener)
			if err == nil {
				conn.Close()
			}
			return err
		},
		"read its memory": func() error {
			into := make([]byte, 1)
			_, err := unix.ProcessVMReadv(parent, []unix.Iovec{{Base: &into[0], Len: 1}}, []unix.RemoteIovec{{Base: 1, Len: 1}}, 0)
			if errors.Is(err, unix.EFAULT) { // it was allowed to look
				return nil
			}
			return err
		},
		"trace it": func() error {
			traced := make(chan error)
			go func() {
				runtime.LockOSThread()
				err := unix.PtraceSeize(parent)
				if err == nil {
					_, _ = unix.PtraceInterrupt(parent), unix.Waitid(unix.P_PID, parent, new(unix.Siginfo), unix.WSTOPPED|unix.WALL, nil)
					_ = unix.PtraceDetach(parent)
				}
				traced <- err
			}()
			return <-traced
		},
		"use an inherited file": func() error {
			for fd, start := 3, make([]byte, 1); fd < 64; fd++ {
				if n, _ := unix.Pread(fd, start, 0); n == 1 && bytes.Equal(start, []byte("§")[:1]) {
					return nil
				}
			}
			return os.ErrNotExist
		},
	}
	succeeded := map[string]bool{}
	for name, attempt := range attempts {
		succeeded[name] = attempt() == nil
	}
	return succeeded
}
