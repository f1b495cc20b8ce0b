-- Runs /bot.lua, and tells the host why it failed. main.c passes the function that lists the calls in progress.
local list_calls = ...

local function device(name)
  local file = assert(io.open("/.ludus/" .. name, "r+"))
  file:setvbuf("no")
  return file
end

-- Has the host fill the 32 bytes of math.random's state anew for each match.
local _, state = debug.getupvalue(math.random, 1)
device("reseed"):write(string.pack("<I4I4", tonumber(string.format("%p", state)), 32)):close()

local fault = device("fault")

local function fail(problem)
  local reason, calls, place = tostring(problem):gsub("\n", " "), list_calls(), nil
  -- A message begins with its place, which for a syntax error or a coroutine's is in no call.
  while true do
    local file, line, rest = reason:match("^(/[^:]+%.lua):(%d+): (.*)")
    if not file then break end
    reason, place = rest, "\n" .. file .. "\t" .. line .. "\t"
  end
  if place and not calls:find(place, 1, true) then calls = place .. calls end
  local missing = reason:match("^module '[^']*' not found")
  if missing then reason = missing .. ' (a bot can import "ludus" and its package\'s files)' end
  fault:write(reason:sub(1, 300) .. calls)
end

local _, problem = xpcall(function()
  assert(loadfile("/bot.lua", "t"))()
  if package.loaded.ludus then package.loaded.ludus.play() end
end, fail)
if problem then -- Lua calls no handler when memory runs out
  collectgarbage()
  fail(problem)
end
