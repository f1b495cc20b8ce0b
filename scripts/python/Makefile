# scripts/build-python runs this in its working folder, where each source is unpacked.
recipe := $(dir $(lastword $(MAKEFILE_LIST)))
.DELETE_ON_ERROR:

zlib := $(patsubst %,zlib/%.o,adler32 compress crc32 deflate infback inffast inflate inftrees trees uncompr zutil)
bzip2 := $(patsubst %,bzip2/%.o,blocksort bzlib compress crctable decompress huffman randtable)
bundled := Modules/_decimal/libmpdec/libmpdec.a Modules/expat/libexpat.a Modules/_hacl/libHacl_Hash_SHA2.a
objects := main.o message.o shims.o $(zlib) $(bzip2) sqlite/sqlite3.o cpython/libpython3.13.a
vpath %.c $(recipe)

python-build.zip: python.wasm FORCE
	python3.13 $(recipe)bundle.py $@

# The stack comes first, so that one which overflows traps. The names stay, since Ludus finds functions by them.
python.wasm: $(objects) numpy/build/objects
	cd numpy/build && wasi-c++ -o ../../$@ $(addprefix ../../,$(objects) $(addprefix cpython/,$(bundled))) @objects \
		-lwasi-emulated-signal -lwasi-emulated-getpid -lwasi-emulated-process-clocks -lc-printscan-long-double -ldl \
		-Wl,--stack-first,-z,stack-size=6291456,--strip-debug,--no-demangle,--fatal-warnings,-Map,../../python.map \
		-Wl,--wrap=feraiseexcept,--wrap=feclearexcept,--wrap=fetestexcept \
		-Wl,--export=PyRun_SimpleStringFlags,--export=PyGC_Collect,--export=Py_AddPendingCall

main.o message.o: | cpython/Makefile
message.o: flags := -Icpython/Include/internal

%.o: %.c
	wasi-cc -O2 $(flags) -c -o $@ $<

sqlite/sqlite3.c:
	cd sqlite && make -f Makefile.linux-gcc TOP=. sqlite3.c

# No file can be written, so none is locked, and what is temporary stays in memory.
sqlite/sqlite3.o: flags := -Os -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_WAL -DSQLITE_TEMP_STORE=3 \
	-DSQLITE_DEFAULT_UNIX_VFS='"unix-none"' -DSQLITE_ENABLE_MATH_FUNCTIONS

cpython/Makefile: | sqlite/sqlite3.c
	cd cpython && CONFIG_SITE=Tools/wasm/config.site-wasm32-wasi ./configure --host=wasm32-wasi --build=x86_64-linux-gnu \
		--prefix=/usr/local --with-build-python=python3.13 --with-pymalloc --without-computed-gotos --without-mimalloc \
		--without-system-libmpdec --without-ensurepip --without-pkg-config --disable-test-modules \
		CC=wasi-cc AR=llvm-ar-19 OPT='-O2 -DNDEBUG' CFLAGS=-DWITH_PYMALLOC_RADIX_TREE=0 ac_cv_sizeof_pthread_t=4 \
		ZLIB_CFLAGS=-I../zlib BZIP2_CFLAGS=-I../bzip2 LIBSQLITE3_CFLAGS=-I../sqlite
	printf '%s\n' '*static*' 'zlib zlibmodule.c -I../zlib' '_bz2 _bz2module.c -I../bzip2' \
		"_sqlite3 $$(cd cpython/Modules && echo _sqlite/*.c) -I../sqlite -DPY_SQLITE_HAVE_SERIALIZE" >cpython/Modules/Setup.local

cpython/libpython3.13.a: cpython/Makefile FORCE
	$(MAKE) -C cpython Makefile
	$(MAKE) -C cpython libpython3.13.a pybuilddir.txt $(bundled)

numpy/build/build.ninja: | cpython/Makefile
	cd numpy && python3.13 vendored-meson/meson/meson.py setup build --cross-file $(recipe)cross.ini -Dbuildtype=plain -Doptimization=2 \
		-Db_ndebug=true -Dblas=none -Dlapack=none -Dcpu-baseline=none -Dcpu-dispatch=none \
		-Ddisable-optimization=true -Ddisable-highway=true -Ddisable-threading=true

numpy/build/objects: numpy/build/build.ninja FORCE
	python3.13 $(recipe)numpy_objects.py >$@
	ninja -C numpy/build $$(cat $@)

FORCE:
