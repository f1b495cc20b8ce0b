package sandbox

import (
	"encoding/binary"
	"fmt"
)

// Enough of WASI preview 1 for stock runtimes to start, print, sleep and read
// a package's files. The engine's own does work that no fuel pays for.
const wasiModule = "wasi_snapshot_preview1"

type errno uint64

const (
	errnoSuccess      errno = 0
	errnoBadFile      errno = 8
	errnoExists       errno = 20
	errnoInvalid      errno = 28
	errnoIsDirectory  errno = 31
	errnoTooManyFiles errno = 33
	errnoNameTooLong  errno = 37
	errnoNoEntry      errno = 44
	errnoUnsupported  errno = 52
	errnoNotDirectory errno = 54
	errnoReadOnly     errno = 69
	errnoPipe         errno = 70
	errnoNotCapable   errno = 76
)

const stdin, stdout, stderr = 0, 1, 2

const rightToRead, rightToWrite = 1 << 1, 1 << 6

var le = binary.LittleEndian

// wasiFixed has the parameters of the functions that have one answer for an
// open file, and errnoBadFile for any other descriptor.
var wasiFixed = map[errno]map[string]string{
	errnoSuccess: {"fd_advise": "iIIi", "fd_datasync": "i", "fd_sync": "i", "fd_fdstat_set_flags": "ii"},
	errnoReadOnly: {
		"fd_allocate": "iII", "fd_filestat_set_size": "iI", "fd_filestat_set_times": "iIIi",
		"path_filestat_set_times": "iiiiIIi", "path_link": "iiiiiii",
		"path_rename": "iiiiii", "path_unlink_file": "iii",
	},
	errnoUnsupported: {"fd_fdstat_set_rights": "iII", "fd_renumber": "ii"},
}

// wasiUnsupported has those of the functions that always fail.
var wasiUnsupported = map[string]string{
	"proc_raise": "i", "sock_accept": "iii", "sock_recv": "iiiiii", "sock_send": "iiiii", "sock_shutdown": "ii",
}

// exit is how proc_exit ends a call.
type exit uint32

func (e exit) Error() string { return fmt.Sprint("exited with code ", uint32(e)) }

func wasiFunctions() map[string]hostFunction {
	all := map[string]hostFunction{
		"proc_exit": define("i>", func(_ *Instance, stack []uint64) { panic(exit(stack[0])) }),
	}
	add := func(name, params string, run func(*Instance, []uint64) errno) {
		all[name] = define(params+">i", func(in *Instance, stack []uint64) { stack[0] = uint64(run(in, stack)) })
	}
	for result, functions := range wasiFixed {
		for name, params := range functions {
			add(name, params, func(in *Instance, stack []uint64) errno { return in.ifOpen(stack[0], result) })
		}
	}
	for name, params := range wasiUnsupported {
		add(name, params, func(*Instance, []uint64) errno { return errnoUnsupported })
	}
	add("path_symlink", "iiiii", func(in *Instance, stack []uint64) errno { return in.ifOpen(stack[2], errnoReadOnly) })
	add("sched_yield", "", func(*Instance, []uint64) errno { return errnoSuccess })
	add("args_get", "ii", func(in *Instance, stack []uint64) errno { return in.copyStrings(in.module.spec.World.Args, stack) })
	add("args_sizes_get", "ii", func(in *Instance, stack []uint64) errno { return in.stringSizes(in.module.spec.World.Args, stack) })
	add("environ_get", "ii", func(in *Instance, stack []uint64) errno { return in.copyStrings(in.module.spec.World.Env, stack) })
	add("environ_sizes_get", "ii", func(in *Instance, stack []uint64) errno { return in.stringSizes(in.module.spec.World.Env, stack) })
	add("fd_close", "i", (*Instance).closeFile)
	add("fd_fdstat_get", "ii", (*Instance).describeFile)
	add("fd_filestat_get", "ii", (*Instance).statFile)
	add("fd_pread", "iiiIi", (*Instance).readFileAt)
	add("fd_prestat_get", "ii", (*Instance).describeRoot)
	add("fd_prestat_dir_name", "iii", (*Instance).nameRoot)
	add("fd_pwrite", "iiiIi", (*Instance).cannotSeek)
	add("fd_read", "iiii", (*Instance).readFile)
	add("fd_readdir", "iiiIi", (*Instance).readDirectory)
	add("fd_seek", "iIii", (*Instance).seekFile)
	add("fd_tell", "ii", (*Instance).tellFile)
	add("fd_write", "iiii", (*Instance).writeFile)
	add("path_create_directory", "iii", (*Instance).makeFolder)
	add("path_remove_directory", "iii", (*Instance).removeFolder)
	add("path_filestat_get", "iiiii", (*Instance).statPath)
	add("path_open", "iiiiiIIii", (*Instance).openPath)
	add("path_readlink", "iiiiii", (*Instance).readLink)
	add("random_get", "ii", (*Instance).randomBytes)
	add("clock_res_get", "ii", (*Instance).clockResolution)
	add("clock_time_get", "iIi", (*Instance).clockTime)
	add("poll_oneoff", "iiii", (*Instance).poll)
	return all
}

func (in *Instance) ifOpen(fd uint64, result errno) errno {
	if d, _ := in.file(fd); d == nil {
		return errnoBadFile
	}
	return result
}

// streamType calls the standard streams terminals, so that C's stdio flushes every
// line. A program's stdin is none, so that nothing prompts or edits lines.
func (in *Instance) streamType(fd uint64) byte {
	if uint32(fd) == stdin && in.program != nil {
		return typeUnknown
	}
	return typeDevice
}

func (in *Instance) describeFile(stack []uint64) errno {
	const allRights = 1<<29 - 1 // so that an attempt to write gets as far as being told why it cannot
	var kind byte
	var rights, inherited uint64
	switch _, n := in.file(stack[0]); {
	case n != nil && n.device == deviceLog:
		kind, rights = typeDevice, rightToWrite // a terminal, so that no library holds back a line
	case n != nil:
		kind, rights, inherited = n.kind, allRights&^rightToWrite, allRights
	case uint32(stack[0]) > stderr:
		return errnoBadFile
	case in.streamType(stack[0]) == typeDevice:
		kind, rights = typeDevice, rightToWrite
	default:
		kind, rights = typeUnknown, rightToRead
	}
	stat := in.bytes(uint32(stack[1]), 24)
	le.PutUint64(stat, uint64(kind))
	le.PutUint64(stat[8:], rights)
	le.PutUint64(stat[16:], inherited)
	return errnoSuccess
}

const iovecSize, maxIovecs = 8, 1024

// iovecs pays for a list of buffers, and returns it with the place for the count of bytes.
func (in *Instance) iovecs(address, count, answerAddress uint64) (list, answer []byte, result errno) {
	count = uint64(uint32(count))
	list, answer = in.bytes(uint32(address), count*iovecSize), in.bytes(uint32(answerAddress), 4)
	if count > maxIovecs {
		return nil, nil, errnoInvalid
	}
	in.pay(int64(count) * in.prices().PerItem)
	return list, answer, errnoSuccess
}

// scatter copies as much data as fits into a list of buffers.
func (in *Instance) scatter(data []byte, address, count, answerAddress uint64) (total int, result errno) {
	list, answer, result := in.iovecs(address, count, answerAddress)
	if result != errnoSuccess {
		return 0, result
	}
	for ; len(list) > 0 && total < len(data); list = list[iovecSize:] {
		total += copy(in.paidBytes(le.Uint32(list), min(le.Uint32(list[4:]), uint32(len(data)-total))), data[total:])
	}
	le.PutUint32(answer, uint32(total))
	return total, errnoSuccess
}

func (in *Instance) writeFile(stack []uint64) errno {
	fd := uint32(stack[0])
	_, n := in.file(stack[0])
	if fd != stdout && fd != stderr && (n == nil || n.kind != typeDevice) {
		return errnoBadFile
	}
	list, answer, result := in.iovecs(stack[1], stack[2], stack[3])
	if result != errnoSuccess {
		return result
	}
	var total uint32
	for ; len(list) > 0; list = list[iovecSize:] {
		bytes := in.paidBytes(le.Uint32(list), le.Uint32(list[4:]))
		switch {
		case n != nil:
			in.writeDevice(n.device, bytes)
		case fd == stdout && in.program.started():
			in.program.write(bytes)
		default:
			in.log.write(bytes)
		}
		total += uint32(len(bytes))
	}
	le.PutUint32(answer, total)
	return errnoSuccess
}

func (in *Instance) randomBytes(stack []uint64) errno {
	in.draw(in.bytes(uint32(stack[0]), uint64(uint32(stack[1]))))
	return errnoSuccess
}

// draw fills bytes from the seat's stream.
func (in *Instance) draw(rest []byte) {
	for len(rest) > 0 {
		// In pieces, so that a long draw can be cancelled.
		piece := rest[:min(len(rest), fuelSlice)]
		rest = rest[len(piece):]
		in.pay(int64(len(piece)) * in.prices().PerByte)
		for len(piece) > 0 {
			var word [8]byte
			le.PutUint64(word[:], in.random.Uint64())
			piece = piece[copy(piece, word[:]):]
		}
	}
}

// stringSizes is args_sizes_get and environ_sizes_get.
func (in *Instance) stringSizes(list []string, stack []uint64) errno {
	size := 0
	for _, s := range list {
		in.pay(in.prices().PerItem)
		size += len(s) + 1
	}
	le.PutUint32(in.bytes(uint32(stack[0]), 4), uint32(len(list)))
	le.PutUint32(in.bytes(uint32(stack[1]), 4), uint32(size))
	return errnoSuccess
}

// copyStrings is args_get and environ_get.
func (in *Instance) copyStrings(list []string, stack []uint64) errno {
	pointer, address := uint32(stack[0]), uint32(stack[1])
	for _, s := range list {
		in.pay(in.prices().PerItem)
		le.PutUint32(in.bytes(pointer, 4), address)
		room := in.paidBytes(address, uint32(len(s)+1))
		room[copy(room, s)] = 0
		pointer, address = pointer+4, address+uint32(len(room))
	}
	return errnoSuccess
}
