// A search that an exception ends, and the corners of throw and catch. A wrong step traps, with its line in the log.
#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ludus/weakest_link.h"

#define CHECK(holds) ((holds) ? (void)0 : (printf("line %d\n", __LINE__), __builtin_trap()))

static int alive;
struct Counted {
    Counted() { alive++; }
    Counted(const Counted &) { alive++; }
    ~Counted() { alive--; }
};
struct Reason {
    int depth;
    virtual ~Reason() = default;
};
struct OutOfTime : std::runtime_error, Reason, Counted {
    explicit OutOfTime(int at) : std::runtime_error("out of time") { depth = at; }
};

static int nodes;
static int search(int depth) {
    auto board = std::make_unique<Counted>();
    if (++nodes == 300) throw OutOfTime(depth);
    return depth == 12 ? 1 : search(depth + 1) + search(depth + 1);
}

struct Witness {
    int *uncaught;
    ~Witness() {
        try { throw 'x'; } catch (char) {}
        *uncaught = std::uncaught_exceptions();
    }
};

static std::string caughtAs(const std::function<void()> &act) {
    try {
        try { act(); } catch (double) { return "double"; }
    } catch (int n) { return std::to_string(n);
    } catch (const char *text) { return text;
    } catch (Reason *reason) { return "pointer " + std::to_string(reason->depth);
    } catch (std::string copy) { return copy;
    } catch (const std::exception &e) { return e.what();
    } catch (...) { return "other"; }
    return "nothing";
}

int32_t weakest_link_vote(const wl_turn *turn) {
    int reached = nodes = 0, uncaught = 0;
    std::exception_ptr kept;
    try {
        Witness witness{&uncaught};
        try { search(0); } catch (std::logic_error &) { CHECK(false); } catch (Reason &r) { reached = r.depth; throw; }
    } catch (const std::exception &e) {
        CHECK(std::string(e.what()) == "out of time" && alive == 1);
        kept = std::current_exception();
    }
    CHECK(reached > 5 && uncaught == 1 && std::uncaught_exceptions() == 0 && alive == 1);
    CHECK(caughtAs([&] { std::rethrow_exception(kept); }) == "out of time");
    kept = nullptr;
    CHECK(alive == 0);

    OutOfTime local(4);
    std::vector<int> numbers{3, 1, 2};
    CHECK(caughtAs([] {}) == "nothing" && caughtAs([] { throw 1.5; }) == "double" && caughtAs([] { throw 7; }) == "7");
    CHECK(caughtAs([] { throw "text"; }) == "text" && caughtAs([] { throw std::string(40, 's'); }) == std::string(40, 's'));
    CHECK(caughtAs([&] { throw &local; }) == "pointer 4" && caughtAs([] { throw Counted(); }) == "other" && alive == 1);
    CHECK(caughtAs([&] { numbers.at(3); }) == "vector");
    CHECK(caughtAs([&] { std::sort(numbers.begin(), numbers.end(), [](int, int) -> bool { throw 8; }); }) == "8");
    CHECK(caughtAs([] { try { throw Counted(); } catch (...) { throw 9; } }) == "9" && alive == 1);
    return wl_opponents(turn).at[0];
}
