package sandbox

import (
	"encoding/binary"
	"fmt"
)

// Just enough of WASI preview 1 for stock runtimes to start, print and sleep.
// The engine's own does work that no fuel pays for.
const wasiModule = "wasi_snapshot_preview1"

type errno uint64

const (
	errnoSuccess     errno = 0
	errnoBadFile     errno = 8
	errnoInvalid     errno = 28
	errnoUnsupported errno = 52
)

const stdout, stderr = 1, 2

var le = binary.LittleEndian

// wasiUnavailable has the parameters of the functions that only ever fail.
var wasiUnavailable = map[errno]map[string]string{
	errnoBadFile: {
		"fd_advise": "iIIi", "fd_allocate": "iII", "fd_close": "i", "fd_datasync": "i",
		"fd_fdstat_set_flags": "ii", "fd_fdstat_set_rights": "iII",
		"fd_filestat_get": "ii", "fd_filestat_set_size": "iI", "fd_filestat_set_times": "iIIi",
		"fd_pread": "iiiIi", "fd_prestat_get": "ii", "fd_prestat_dir_name": "iii", "fd_pwrite": "iiiIi",
		"fd_read": "iiii", "fd_readdir": "iiiIi", "fd_renumber": "ii", "fd_seek": "iIii", "fd_sync": "i", "fd_tell": "ii",
		"path_create_directory": "iii", "path_filestat_get": "iiiii", "path_filestat_set_times": "iiiiIIi",
		"path_link": "iiiiiii", "path_open": "iiiiiIIii", "path_readlink": "iiiiii", "path_remove_directory": "iii",
		"path_rename": "iiiiii", "path_symlink": "iiiii", "path_unlink_file": "iii",
	},
	errnoUnsupported: {
		"proc_raise": "i", "sock_accept": "iii", "sock_recv": "iiiiii", "sock_send": "iiiii", "sock_shutdown": "ii",
	},
}

func wasiFunctions() map[string]hostFunction {
	all := map[string]hostFunction{
		"proc_exit": define("i>", func(_ *Instance, stack []uint64) { panic(trap(fmt.Sprint("exited with code ", uint32(stack[0])))) }),
	}
	add := func(name, params string, run func(*Instance, []uint64) errno) {
		all[name] = define(params+">i", func(in *Instance, stack []uint64) { stack[0] = uint64(run(in, stack)) })
	}
	always := func(result errno) func(*Instance, []uint64) errno {
		return func(*Instance, []uint64) errno { return result }
	}
	for result, functions := range wasiUnavailable {
		for name, params := range functions {
			add(name, params, always(result))
		}
	}
	add("args_get", "ii", always(errnoSuccess))
	add("environ_get", "ii", always(errnoSuccess))
	add("sched_yield", "", always(errnoSuccess))
	add("args_sizes_get", "ii", (*Instance).emptySizes)
	add("environ_sizes_get", "ii", (*Instance).emptySizes)
	add("fd_fdstat_get", "ii", (*Instance).describeFile)
	add("fd_write", "iiii", (*Instance).writeFile)
	add("random_get", "ii", (*Instance).randomBytes)
	add("clock_res_get", "ii", (*Instance).clockResolution)
	add("clock_time_get", "iIi", (*Instance).clockTime)
	add("poll_oneoff", "iiii", (*Instance).poll)
	return all
}

func (in *Instance) emptySizes(stack []uint64) errno {
	clear(in.bytes(uint32(stack[0]), 4))
	clear(in.bytes(uint32(stack[1]), 4))
	return errnoSuccess
}

// describeFile calls the standard streams terminals, so that C's stdio flushes every line.
func (in *Instance) describeFile(stack []uint64) errno {
	const characterDevice, rightToWrite = 2, 1 << 6
	if uint32(stack[0]) > stderr {
		return errnoBadFile
	}
	stat := in.bytes(uint32(stack[1]), 24)
	clear(stat)
	stat[0], stat[8] = characterDevice, rightToWrite
	return errnoSuccess
}

func (in *Instance) writeFile(stack []uint64) errno {
	const iovecSize, maxIovecs = 8, 1024
	file, count := uint32(stack[0]), uint64(uint32(stack[2]))
	if file != stdout && file != stderr {
		return errnoBadFile
	}
	iovecs, written := in.bytes(uint32(stack[1]), count*iovecSize), in.bytes(uint32(stack[3]), 4)
	if count > maxIovecs {
		return errnoInvalid
	}
	in.pay(int64(count) * in.prices().PerItem)
	var total uint32
	for ; len(iovecs) > 0; iovecs = iovecs[iovecSize:] {
		bytes := in.paidBytes(le.Uint32(iovecs), le.Uint32(iovecs[4:]))
		in.log.write(bytes)
		total += uint32(len(bytes))
	}
	le.PutUint32(written, total)
	return errnoSuccess
}

func (in *Instance) randomBytes(stack []uint64) errno {
	for rest := in.bytes(uint32(stack[0]), uint64(uint32(stack[1]))); len(rest) > 0; {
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
	return errnoSuccess
}
