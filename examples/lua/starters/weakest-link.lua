-- A Weakest Link bot. Players are known by their smartness, from 1 to 9. It votes for the smartest of the others.
local ludus = require("ludus")

ludus.bot(function(turn)
  local smartest = turn.players[#turn.players]
  return smartest ~= turn.smartness and smartest or turn.players[#turn.players - 1]
end)
