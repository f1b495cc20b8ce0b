// See bot.go.
#include <iostream>
#include <map>
#include <string>
#include <vector>

static std::vector<int> buffer;
static std::string ending = std::string(" squares end in ") + std::to_string(6); // needs _initialize
static int moves;

__attribute__((export_name("ludus_buffer"))) void *ludus_buffer(int size) {
    buffer.resize(size);
    return buffer.data();
}

__attribute__((export_name("weakest_link_v1"))) int move(int) {
    std::map<int, std::vector<int>> squares;
    for (int i = 0; i < 500; i++) squares[i * i % 10].push_back(i * i);
    std::cout << "move " << ++moves << ": " << squares[6].size() << ending << "\n";
    buffer[0] = moves;
    return 4;
}
