package sandbox

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	// firstFile is the descriptor after the standard streams. It starts as the root folder.
	firstFile    = 3
	maxOpenFiles = 64
	// itemsPerPath is what looking up a path costs, besides its bytes.
	itemsPerPath = 8
)

// descriptor is an open file. With memory, these are what a match puts back.
type descriptor struct {
	Open     bool
	Node     int
	Position int64
}

// firstDescriptors are those that start-up begins with.
func (t *fileTree) firstDescriptors() []descriptor {
	if t == nil {
		return nil
	}
	return []descriptor{{Open: true}}
}

// file returns nil for a standard stream, or a descriptor that is not open.
func (in *Instance) file(fd uint64) (*descriptor, *node) {
	if i := uint32(fd) - firstFile; i < uint32(len(in.descriptors)) && in.descriptors[i].Open {
		return &in.descriptors[i], &in.module.files.nodes[in.descriptors[i].Node]
	}
	return nil, nil
}

// isStream reports whether a descriptor is a standard stream that answers as a pipe does.
func (in *Instance) isStream(fd uint64) bool {
	return uint32(fd) <= stderr && in.module.spec.hasWorld()
}

// lookUp finds a path from a folder. No path leads above the root.
func (in *Instance) lookUp(fd, address, length uint64) (int, errno) {
	const longest = 1024
	_, folder := in.file(fd)
	switch {
	case folder == nil:
		return 0, errnoBadFile
	case folder.kind != typeDirectory:
		return 0, errnoNotDirectory
	case uint32(length) > longest:
		return 0, errnoNameTooLong
	}
	in.pay(itemsPerPath * in.prices().PerItem)
	given := string(in.paidBytes(uint32(address), uint32(length)))
	name := path.Join(folder.path, given)
	if name == ".." || strings.HasPrefix(name, "../") {
		return 0, errnoNotCapable
	} else if result := in.checkFolders(folder.path, given); result != errnoSuccess {
		return 0, result
	} else if place, found := in.module.files.places[name]; found {
		return place, errnoSuccess
	}
	return 0, errnoNoEntry
}

// checkFolders finds what cleaning a path would hide: only a folder can come before "/.", "/.." or a last "/".
func (in *Instance) checkFolders(from, given string) errno {
	if in.module.spec.Format1 {
		return errnoSuccess
	}
	for part := range strings.SplitSeq(given, "/") {
		in.pay(in.prices().PerItem)
		if part == "" || part == "." || part == ".." {
			if place, found := in.module.files.places[from]; !found {
				return errnoNoEntry
			} else if in.module.files.nodes[place].kind != typeDirectory {
				return errnoNotDirectory
			}
		}
		from = path.Join(from, part)
	}
	return errnoSuccess
}

// The flags of path_open: those for how to open, and then one for the descriptor.
const (
	flagCreate, flagDirectory, flagTruncate = 1, 2, 8
	flagAppend                              = 1
)

// isLog reports whether a file that is being opened is one whose writer will not miss what it wrote.
func (in *Instance) isLog(place int, found errno, flags, rights, modes uint64) bool {
	if in.module.spec.Format1 || rights&rightToWrite == 0 || flags&flagDirectory != 0 {
		return false
	} else if rights&rightToRead != 0 && modes&flagAppend == 0 {
		return false
	}
	if found == errnoNoEntry {
		return flags&flagCreate != 0
	}
	// A run on the author's machine leaves a log in the project, and so in the package.
	n := &in.module.files.nodes[place]
	return n.kind == typeRegular && (modes&flagAppend != 0 || strings.Contains(strings.ToLower(n.path), "log"))
}

func (in *Instance) openPath(stack []uint64) errno {
	place, result := in.lookUp(stack[0], stack[2], stack[3])
	if result != errnoSuccess && result != errnoNoEntry {
		return result
	}
	flags, rights := stack[4], stack[5]
	writes := flags&(flagCreate|flagTruncate) != 0 || rights&rightToWrite != 0
	switch kind := in.module.files.nodes[place].kind; {
	case in.isLog(place, result, flags, rights, stack[7]):
		place = len(in.module.files.nodes) - 1
	case result == errnoNoEntry && flags&flagCreate != 0:
		return errnoReadOnly
	case result == errnoNoEntry:
		return result
	case flags&flagDirectory != 0 && kind != typeDirectory:
		return errnoNotDirectory
	case kind == typeRegular && writes:
		return errnoReadOnly
	case kind == typeDirectory && writes && !in.module.spec.Format1:
		return errnoIsDirectory
	}
	answer := in.bytes(uint32(stack[8]), 4)
	free := slices.IndexFunc(in.descriptors, func(d descriptor) bool { return !d.Open })
	if free < 0 {
		if free = len(in.descriptors); free > maxOpenFiles {
			return errnoTooManyFiles
		}
		in.descriptors = append(in.descriptors, descriptor{})
	}
	in.descriptors[free] = descriptor{Open: true, Node: place}
	le.PutUint32(answer, uint32(firstFile+free))
	return errnoSuccess
}

// closeFile leaves the standard streams open, since a move needs them.
func (in *Instance) closeFile(stack []uint64) errno {
	if d, _ := in.file(stack[0]); d != nil {
		d.Open = false
	} else if !in.isStream(stack[0]) {
		return errnoBadFile
	}
	return errnoSuccess
}

func (in *Instance) readFile(stack []uint64) errno {
	if uint32(stack[0]) == stdin && in.program != nil {
		return in.readMessage(stack)
	}
	d, n := in.file(stack[0])
	if d == nil {
		return errnoBadFile
	} else if n.kind == typeDevice {
		return in.readDevice(n.device, stack)
	}
	count, result := in.readAt(n, d.Position, stack[1], stack[2], stack[3])
	d.Position += int64(count)
	return result
}

func (in *Instance) readFileAt(stack []uint64) errno {
	_, n := in.file(stack[0])
	if n == nil {
		return in.cannotSeek(stack)
	}
	_, result := in.readAt(n, int64(stack[3]), stack[1], stack[2], stack[4])
	return result
}

func (in *Instance) readAt(n *node, position int64, iovecs, count, answer uint64) (int, errno) {
	if n.kind == typeDirectory {
		return 0, errnoIsDirectory
	} else if position < 0 {
		return 0, errnoInvalid
	}
	return in.scatter(n.data[min(position, int64(len(n.data))):], iovecs, count, answer)
}

// cannotSeek answers a call that takes a position, when its descriptor is not a file that allows it.
func (in *Instance) cannotSeek(stack []uint64) errno {
	if in.isStream(stack[0]) {
		return errnoPipe
	}
	return errnoBadFile
}

func (in *Instance) seekFile(stack []uint64) errno {
	d, n := in.file(stack[0])
	if d == nil {
		return in.cannotSeek(stack)
	}
	position := int64(stack[1])
	switch uint32(stack[2]) {
	case io.SeekStart:
	case io.SeekCurrent:
		position += d.Position
	case io.SeekEnd:
		position += int64(len(n.data))
	default:
		return errnoInvalid
	}
	if position < 0 {
		return errnoInvalid
	}
	le.PutUint64(in.bytes(uint32(stack[3]), 8), uint64(position))
	d.Position = position
	return errnoSuccess
}

func (in *Instance) tellFile(stack []uint64) errno {
	return in.seekFile([]uint64{stack[0], 0, io.SeekCurrent, stack[1]})
}

func (in *Instance) statFile(stack []uint64) errno {
	if d, n := in.file(stack[0]); d != nil {
		return in.stat(stack[1], d.Node+1, n)
	} else if in.isStream(stack[0]) {
		return in.stat(stack[1], 0, &node{kind: in.streamType(stack[0])})
	}
	return errnoBadFile
}

func (in *Instance) statPath(stack []uint64) errno {
	place, result := in.lookUp(stack[0], stack[2], stack[3])
	if result != errnoSuccess {
		return result
	}
	return in.stat(stack[4], place+1, &in.module.files.nodes[place])
}

// stat dates every file at the clock's beginning.
func (in *Instance) stat(address uint64, inode int, n *node) errno {
	const links = 1
	stat := in.bytes(uint32(address), 64)
	for i, field := range [...]uint64{0, uint64(inode), uint64(n.kind), links, uint64(len(n.data)), clockEpoch, clockEpoch, clockEpoch} {
		le.PutUint64(stat[8*i:], field)
	}
	return errnoSuccess
}

// readDirectory fills the buffer with entries from the cookie on. The last may be cut.
func (in *Instance) readDirectory(stack []uint64) errno {
	_, folder := in.file(stack[0])
	if folder == nil {
		return errnoBadFile
	} else if folder.kind != typeDirectory {
		return errnoNotDirectory
	}
	buffer, answer := in.paidBytes(uint32(stack[1]), uint32(stack[2])), in.bytes(uint32(stack[4]), 4)
	used := 0
	for cookie := stack[3]; cookie < uint64(len(folder.children)) && used < len(buffer); cookie++ {
		in.pay(in.prices().PerItem)
		place := folder.children[cookie]
		child := &in.module.files.nodes[place]
		name := path.Base(child.path)
		var entry [24]byte
		le.PutUint64(entry[0:], cookie+1)
		le.PutUint64(entry[8:], uint64(place+1))
		le.PutUint32(entry[16:], uint32(len(name)))
		entry[20] = child.kind
		used += copy(buffer[used:], entry[:])
		used += copy(buffer[used:], name)
	}
	le.PutUint32(answer, uint32(used))
	return errnoSuccess
}

// describeRoot and nameRoot tell a C library which folder is open from the start.
func (in *Instance) describeRoot(stack []uint64) errno {
	if uint32(stack[0]) != firstFile || in.module.files == nil {
		return errnoBadFile
	}
	le.PutUint64(in.bytes(uint32(stack[1]), 8), uint64(len("/"))<<32)
	return errnoSuccess
}

func (in *Instance) nameRoot(stack []uint64) errno {
	if uint32(stack[0]) != firstFile || in.module.files == nil {
		return errnoBadFile
	}
	if uint32(stack[2]) == 0 && !in.module.spec.Format1 {
		return errnoNameTooLong
	}
	copy(in.bytes(uint32(stack[1]), uint64(min(uint32(stack[2]), 1))), "/")
	return errnoSuccess
}

// makeFolder seems to work, and keeps nothing. Bots make folders for their logs, and SQLite makes one as a lock.
func (in *Instance) makeFolder(stack []uint64) errno {
	if in.module.spec.Format1 {
		return in.ifOpen(stack[0], errnoReadOnly)
	}
	switch _, result := in.lookUp(stack[0], stack[1], stack[2]); result {
	case errnoSuccess:
		return errnoExists
	case errnoNoEntry:
		return errnoSuccess
	default:
		return result
	}
}

func (in *Instance) removeFolder(stack []uint64) errno {
	if in.module.spec.Format1 {
		return in.ifOpen(stack[0], errnoReadOnly)
	}
	_, result := in.lookUp(stack[0], stack[1], stack[2])
	return cmp.Or(result, errnoReadOnly)
}

// readLink finds that nothing is a link.
func (in *Instance) readLink(stack []uint64) errno {
	if _, result := in.lookUp(stack[0], stack[1], stack[2]); result != errnoSuccess {
		return result
	}
	return errnoInvalid
}
