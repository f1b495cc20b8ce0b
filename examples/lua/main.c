// Runs the Lua file that it is given. Unlike the stock program, it can say where a script was when its fuel ran out.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "lauxlib.h"
#include "lualib.h"

// The coroutine that is running, and those that resumed it.
static struct thread {
    lua_State *state;
    struct thread *resumer;
} *running;

// The linker sends the library's calls of lua_resume here.
int __real_lua_resume(lua_State *state, lua_State *from, int arguments, int *results);
int __wrap_lua_resume(lua_State *state, lua_State *from, int arguments, int *results) {
    struct thread resumed = {state, running};
    running = &resumed;
    int status = __real_lua_resume(state, from, arguments, results);
    running = resumed.resumer;
    return status;
}

static char calls[4096];
static int fault;

// Lists the calls in progress, as /.ludus/fault takes them, and returns the length. It allocates nothing.
static int list_calls(void) {
    int length = 0;
    lua_Debug call;
    for (struct thread *each = running; each; each = each->resumer) {
        for (int level = 0; level < 24 && length < (int)sizeof calls - 512 && lua_getstack(each->state, level, &call); level++) {
            if (lua_getinfo(each->state, "Sln", &call) && call.source[0] == '@') {
                length += sprintf(calls + length, "\n%.200s\t%d\t%.200s", call.source + 1, call.currentline, call.name ? call.name : "");
            }
        }
    }
    return length;
}

__attribute__((export_name("ludus_locate"))) void locate(void) { write(fault, calls, list_calls()); }

static int push_calls(lua_State *state) {
    lua_pushlstring(state, calls, list_calls());
    return 1;
}

FILE *tmpfile(void) { return NULL; } // WASI has none

int main(int count, char **arguments) {
    struct thread first = {luaL_newstate(), NULL};
    running = &first;
    fault = open("/.ludus/fault", O_RDWR);
    luaL_openlibs(first.state);
    if (count > 1 && luaL_loadfile(first.state, arguments[1]) == LUA_OK) {
        lua_pushcfunction(first.state, push_calls);
        if (lua_pcall(first.state, 1, 0, 0) == LUA_OK) return 0;
    }
    fprintf(stderr, "%s\n", lua_tostring(first.state, -1));
    return 1;
}
