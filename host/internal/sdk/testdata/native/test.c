#include <assert.h>

#include "../ludus/weakest_link.h"

int main(void) {
    assert(weakest_link_vote((const wl_turn *)ludus_test_message("turn.bin")) == 7);

    ludus_log("hello");
    ludus_test_seed(7);
    assert(ludus_random() == 7191089600892374487u);
    int readings = 0;
    while (ludus_fuel() > 0) readings++;
    ludus_test_refuel(5000);
    assert(readings == 999 && ludus_fuel() == 4995);
    ludus_test_set_param("set", 1);
    ludus_test_set_param("set", 2);
    assert(ludus_param("set", 0) == 2 && ludus_param("outside", 0) == 0.25 && ludus_param("unset", 3) == 3);
    puts("passed");
}
