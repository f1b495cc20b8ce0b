// setjmp and longjmp, for a WASI C library that has none. "ludus build" uses these when it needs them.
// By hand, add: -mexception-handling -mllvm -wasm-enable-sjlj -isystem ludus/setjmp ludus/setjmp/setjmp.c
#ifndef LUDUS_SETJMP_H
#define LUDUS_SETJMP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ludus_jump {
    // clang's code reads these two from what longjmp throws.
    struct ludus_jump *self;
    int value;
    // Which call of a function holds the setjmp, and which of its setjmps that is.
    void *call;
    unsigned label;
} jmp_buf[1], sigjmp_buf[1];

// clang replaces every call of these with its own code, which calls setjmp.c.
__attribute__((returns_twice)) int setjmp(jmp_buf);
__attribute__((noreturn)) void longjmp(jmp_buf, int);

// There are no signals, so there is no mask to save.
#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(buffer, save_mask) setjmp(buffer)
#define siglongjmp longjmp

#ifdef __cplusplus
}
#endif

#endif
