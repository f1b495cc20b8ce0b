package child

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"github.com/landlock-lsm/go-landlock/landlock"
	rights "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// A copy ends by itself when its input does, but one that has been taken over would not.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen lets a runtime cross a pipe in a few pieces, where the system allows that.
func widen(pipe *os.File) { _, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 1<<20) }

// Input returns a copy's standard input. A goroutine that waits on os.Stdin would keep a core idle for up to 10 ms each time.
func Input() *os.File {
	_ = unix.SetNonblock(0, true) // or it is only slower
	return os.NewFile(0, "input")
}

// Highest returns the wall that this system can raise.
func Highest() Wall {
	var parts []string
	if version, err := rights.LandlockGetABIVersion(); err == nil && version > 0 {
		parts = append(parts, landlockPart)
	}
	if (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") && seccomp.Supported() {
		parts = append(parts, seccompPart)
	}
	return Wall(strings.Join(parts, "+"))
}

// Raise confines all of this process for good. It keeps the files that it has opened itself, and the use of one folder, if that is not "".
func (w Wall) Raise(folder string) error {
	if w == "" {
		return nil
	}
	closeInherited()
	if w.has(landlockPart) {
		const keepFiles = rights.AccessFSReadFile | rights.AccessFSWriteFile | rights.AccessFSTruncate | rights.AccessFSMakeReg | rights.AccessFSRemoveFile |
			rights.AccessFSReadDir | rights.AccessFSMakeDir | rights.AccessFSRemoveDir
		var rules []landlock.Rule
		if folder != "" {
			rules = append(rules, landlock.PathAccess(keepFiles, folder))
		}
		if err := landlock.V6.BestEffort().Restrict(rules...); err != nil {
			return fmt.Errorf("cannot turn Landlock on: %w", err)
		}
	}
	if w.has(seccompPart) {
		if err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: policy()}); err != nil {
			return fmt.Errorf("cannot turn seccomp on: %w", err)
		}
	}
	return nil
}

// closeInherited closes what a shell or a service manager left open to the parent. All that Go opens is marked to close on exec.
func closeInherited() {
	open, _ := os.ReadDir("/proc/self/fd") // a jail without /proc has chosen what to pass on
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

// harmless are the system calls that Go and the engine need, and that reach nothing outside the process but through Landlock.
// It does not guard a file's mode, owner or times, so no call here sets those.
const harmless = `read write readv writev pread64 pwrite64 lseek close openat fstat fstatat newfstatat getdents64 mkdirat unlinkat renameat renameat2 ftruncate fsync
	mmap munmap mremap mprotect madvise mincore brk futex nanosleep clock_nanosleep clock_gettime gettimeofday sched_yield sched_getaffinity
	rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall set_robust_list rseq getpid gettid geteuid getrandom
	epoll_create1 epoll_ctl epoll_pwait eventfd2 exit exit_group`

// pagemapScan is the ioctl that lists the pages which a bot has written.
const pagemapScan = 0xc0606610

func policy() seccomp.Policy {
	allowed := seccomp.SyscallGroup{Action: seccomp.ActionAllow}
	known, _ := arch.GetInfo("") // Highest has ruled out other processors
	for name := range strings.FieldsSeq(harmless) {
		if _, exists := known.SyscallNames[name]; exists {
			allowed.Names = append(allowed.Names, name)
		}
	}
	allowIf := func(name string, argument uint32, operation seccomp.Operation, value uint64) {
		allowed.NamesWithCondtions = append(allowed.NamesWithCondtions, seccomp.NameWithConditions{
			Name: name, Conditions: seccomp.ArgumentConditions{{Argument: argument, Operation: operation, Value: value}},
		})
	}
	allowIf("clone", 0, seccomp.BitsSet, unix.CLONE_THREAD)
	allowIf("tgkill", 0, seccomp.Equal, uint64(os.Getpid()))
	allowIf("fcntl", 1, seccomp.LessOrEqual, unix.F_SETFL) // later ones take locks, or send signals
	allowIf("ioctl", 1, seccomp.Equal, pagemapScan)
	// No filter can see clone3's flags. Told that there is no such call, a C library falls back on clone.
	absent := seccomp.SyscallGroup{Names: []string{"clone3"}, Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)}
	return seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{allowed, absent}}
}
