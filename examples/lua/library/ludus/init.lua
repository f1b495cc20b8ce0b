-- Write Ludus bots in Lua. This is a whole bot:
--
--     local ludus = require("ludus")
--     ludus.bot(function(turn)
--       print("pot:", turn.pot) -- goes to the log
--       return turn.players[#turn.players]
--     end)
--
-- Variables last from move to move, and every match starts from the state that the script's top level left.
-- math.random differs from match to match, and repeats in a replay.

local json = require("ludus.json")
local ludus = { json = json }
local strategy

-- Makes a function the bot. It gets a message as a table, whose lists count from 1, and returns the reply:
-- a table, or just the value if there is one field. If a game has several kinds of message, the function
-- reads message.kind. Or pass a table that has a function for each kind, named after it.
function ludus.bot(given)
  strategy, print = given, ludus.log
  return given
end

-- Adds a line to the seat's log. So does print, once there is a bot.
function ludus.log(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  io.stderr:write(table.concat(words, " ") .. "\n")
end

local gauge = assert(io.open("/.ludus/fuel"))
gauge:setvbuf("no")

-- The fuel left in this move.
function ludus.fuel()
  return (string.unpack("<i8", gauge:read(8)))
end

-- The number that is set as in fox.lua:depth=3, or else the default. It never changes, so read it once.
function ludus.param(name, default)
  local note <close> = assert(io.open("/.ludus/param", "r+"))
  note:setvbuf("no")
  note:write(string.pack("<d", default) .. name)
  return tonumber(os.getenv("LUDUS_PARAM_" .. name) or default)
end

-- Answers every message. The launcher calls this once your script has ended.
function ludus.play()
  if not strategy then error("the script never calls ludus.bot, and does not read stdin", 0) end
  for line in io.lines() do
    local message = json.decode(line)
    local answer = type(strategy) == "table" and strategy[message.kind] or strategy
    if type(answer) ~= "function" then error("the bot has no function named " .. tostring(message.kind), 0) end
    local reply = answer(message)
    local isEmpty = reply == nil or type(reply) == "table" and next(reply) == nil
    io.stdout:write((isEmpty and "{}" or json.encode(reply)) .. "\n")
  end
end

return ludus
