// Votes for those who have been kindest to it.
#include "game.h"

// As in the contest entry, an attack in turn 0 looks like no attack.
static int last_attack(const Game *game, int voter) {
  int turn = game->turn - 1;
  while (turn > 0 && vote_in(game, turn, voter) != game->me) turn--;
  return turn > 0 ? turn : 0;
}

static int vote(const Game *game) {
  Set kindest = 0;
  int fewest = TURNS;
  FOR_EACH(player, opponents(game)) {
    int attacks = votes_against_me(game, player);
    if (attacks < fewest) fewest = attacks, kindest = 0;
    if (attacks == fewest) kindest |= only(player);
  }
  if (count(kindest) == 1 && fewest > 0) return lowest(kindest);

  int earliest = TURNS, target = 0;
  FOR_EACH(player, kindest) {
    if (last_attack(game, player) < earliest) earliest = last_attack(game, player);
  }
  // The entry searches all opponents here, not only the kindest.
  FOR_EACH(player, opponents(game)) {
    if (last_attack(game, player) == earliest) target = player;
  }
  return target;
}
