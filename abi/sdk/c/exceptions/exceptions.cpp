// throw and catch, for a WASI C++ library that was built without them. "ludus build" uses this when it needs it.
// By hand, add: -fexceptions -fwasm-exceptions ludus/exceptions/exceptions.cpp
//
// These are the calls that clang's code makes, as the Itanium C++ ABI names them. WebAssembly itself does the unwinding.
#include <stdint.h>
#include <stdlib.h>

#include <exception>
#include <typeinfo>

namespace {

// Thrown lies just before the object that is thrown, and counts the flights and exception_ptrs that hold it.
struct alignas(16) Thrown {
    const std::type_info *type;
    void (*destroy)(void *);
    int holders;
};

// Flight is one throw of an object, from then until its handler ends.
struct Flight {
    void *object;
    void *caughtAs; // the object as the handler's type, which may be a base
    Flight *outer;  // whose handler was running when this one's began
};

Flight *handled; // the innermost
int uncaught;

Thrown *header(void *object) { return static_cast<Thrown *>(object) - 1; }

void *allocate(size_t size) {
    void *room = aligned_alloc(alignof(Thrown), (size + alignof(Thrown) - 1) & ~(alignof(Thrown) - 1));
    if (!room) std::terminate();
    return room;
}

[[noreturn]] __attribute__((always_inline)) inline void launch(void *object) {
    Flight *flight = static_cast<Flight *>(allocate(sizeof(Flight)));
    *flight = {object, object, nullptr};
    header(object)->holders++;
    uncaught++;
    __builtin_wasm_throw(0, flight); // 0 is the tag __cpp_exception
    __builtin_unreachable();
}

// libc++abi's type_info objects have these methods, which know of bases and pointers.
struct Catcher : std::type_info {
    virtual void unused1() const = 0;
    virtual void unused2() const = 0;
    virtual bool canCatch(const std::type_info *thrown, void *&object) const = 0;
};

int32_t readLEB(const uint8_t *&at, bool isSigned = false) {
    uint32_t value = 0, shift = 0;
    do {
        value |= uint32_t(*at & 0x7f) << shift;
        shift += 7;
    } while (*at++ & 0x80);
    return int32_t(isSigned && shift < 32 && at[-1] & 0x40 ? value | ~0u << shift : value);
}

// findHandler reads a function's table of handlers. It returns the number of the first type that
// catches the flight at one of the function's landing pads, or 0.
int findHandler(const uint8_t *at, uint32_t pad, Flight *flight) {
    const uint8_t omitted = 0xff;
    if (at[1] == omitted) return 0; // it has no types
    at += 2;
    int32_t toTypes = readLEB(at);
    const Catcher *const *types = reinterpret_cast<const Catcher *const *>(at + toTypes); // they run backwards from here
    int32_t padsSize = readLEB(++at), action = 0;
    const uint8_t *actions = at + padsSize;
    for (uint32_t i = 0; i <= pad; i++) {
        readLEB(at);
        action = readLEB(at);
    }
    for (at = actions + action - 1; action != 0; at += action) {
        int32_t number = readLEB(at, true);
        void *object = flight->object;
        if (number > 0 && (!types[-number] || types[-number]->canCatch(header(object)->type, object))) {
            flight->caughtAs = object;
            return number;
        }
        const uint8_t *step = at;
        action = readLEB(step, true);
    }
    return 0;
}

} // namespace

#if __clang_major__ >= 22
// Earlier versions define the tag wherever they use it.
__asm__(".weak __cpp_exception\n.tagtype __cpp_exception i32\n__cpp_exception:\n");
#endif

extern "C" {

// A landing pad fills in the first two, and reads the third.
struct LandingPad {
    uint32_t index;
    const uint8_t *table;
    int handler;
} __wasm_lpad_context;

int _Unwind_CallPersonality(Flight *flight) noexcept {
    __wasm_lpad_context.handler = findHandler(__wasm_lpad_context.table, __wasm_lpad_context.index, flight);
    return 0;
}

void *__cxa_allocate_exception(size_t size) noexcept { return static_cast<Thrown *>(allocate(sizeof(Thrown) + size)) + 1; }

void __cxa_free_exception(void *object) noexcept { free(header(object)); }

[[noreturn]] void __cxa_throw(void *object, std::type_info *type, void (*destroy)(void *)) {
    *header(object) = {type, destroy, 0};
    launch(object);
}

void __cxa_increment_exception_refcount(void *object) noexcept {
    if (object) header(object)->holders++;
}

void __cxa_decrement_exception_refcount(void *object) noexcept {
    if (!object || --header(object)->holders > 0) return;
    // In WebAssembly a destructor returns its object, and a call must have the very type.
    if (auto destroy = header(object)->destroy) reinterpret_cast<void *(*)(void *)>(reinterpret_cast<void *>(destroy))(object);
    __cxa_free_exception(object);
}

void *__cxa_get_exception_ptr(Flight *flight) noexcept { return flight->caughtAs; }

void *__cxa_begin_catch(Flight *flight) noexcept {
    flight->outer = handled;
    handled = flight;
    uncaught--;
    return flight->caughtAs;
}

void __cxa_end_catch() {
    Flight *flight = handled;
    handled = flight->outer;
    __cxa_decrement_exception_refcount(flight->object);
    free(flight);
}

[[noreturn]] void __cxa_rethrow() {
    if (!handled) std::terminate();
    launch(handled->object);
}

void *__cxa_current_primary_exception() noexcept {
    void *object = handled ? handled->object : nullptr;
    __cxa_increment_exception_refcount(object);
    return object;
}

void __cxa_rethrow_primary_exception(void *object) {
    if (object) launch(object);
}

unsigned __cxa_uncaught_exceptions() noexcept { return unsigned(uncaught); }

bool __cxa_uncaught_exception() noexcept { return uncaught > 0; }

} // extern "C"
