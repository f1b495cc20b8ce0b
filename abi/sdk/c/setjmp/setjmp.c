// What clang's code for setjmp and longjmp calls. A longjmp is an exception, which
// each function that has called setjmp catches, and throws on unless it is its own.
#include "setjmp.h"

void __wasm_setjmp(struct ludus_jump *jump, unsigned label, void *call) {
    jump->call = call;
    jump->label = label;
}

unsigned __wasm_setjmp_test(struct ludus_jump *jump, void *call) {
    return jump->call == call ? jump->label : 0;
}

void __wasm_longjmp(struct ludus_jump *jump, int value) {
    jump->self = jump;
    jump->value = value ? value : 1;
    __builtin_wasm_throw(1, jump); // 1 is the tag __c_longjmp
}

#if __clang_major__ >= 22
// Earlier versions define the tag wherever they use it.
__asm__(".weak __c_longjmp\n.tagtype __c_longjmp i32\n__c_longjmp:\n");
#elif __clang_major__ < 19
// These versions allocate a table for each call. Its address is enough to tell calls apart.
void *saveSetjmp(struct ludus_jump *jump, unsigned label, void *table, unsigned size) {
    (void)size;
    __wasm_setjmp(jump, label, table);
    return table;
}

unsigned testSetjmp(struct ludus_jump *jump, void *table, unsigned size) {
    (void)size;
    return __wasm_setjmp_test(jump, table);
}

unsigned getTempRet0(void) { return 0; } // the table's new size
#endif
