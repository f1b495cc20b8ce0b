// Ordinary C++, with containers, strings, virtual calls and destructors. With MAY_THROW every kernel could throw, and none does.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ludus/weakest_link.h"

static volatile bool outOfTime;

static void checkTime() {
#ifdef MAY_THROW
    if (outOfTime) throw 1;
#else
    if (outOfTime) __builtin_trap();
#endif
}

struct Judge {
    virtual int score(const std::vector<int> &line) const = 0;
    virtual ~Judge() = default;
};
struct Sum : Judge {
    int score(const std::vector<int> &line) const override {
        int total = 0;
        for (size_t i = 0; i < line.size(); i++) total = total * 31 % 1009 + line.at(i);
        return total;
    }
};
static std::unique_ptr<Judge> judge = std::make_unique<Sum>();

static int search(const std::vector<int> &line) {
    checkTime();
    if (line.size() == 7) return judge->score(line);
    int best = -9999;
    for (int move = 0; move < 3; move++) {
        std::vector<int> next = line;
        next.push_back(move);
        best = std::max(best, -search(next));
    }
    return best;
}

static int count() {
    std::map<std::string, int> seen;
    for (int i = 0; i < 3000; i++, checkTime()) seen["position " + std::to_string(i * 7919 % 500)]++;
    return int(seen.size());
}

static int order() {
    std::vector<std::pair<int, std::string>> moves;
    for (int i = 0; i < 3000; i++) moves.emplace_back(i * 7919 % 3001, "move");
    std::sort(moves.begin(), moves.end(), [](auto &a, auto &b) { return checkTime(), a < b; });
    return moves[1500].first;
}

int weakest_link_vote(const wl_turn *) { return search({}) + count() + order(); }
