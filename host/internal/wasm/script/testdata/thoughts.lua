-- The same work as thoughts.py and thoughts.c. Each line of stdin names a piece.
local SIDE, STEPS = 32, { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local thoughts = {}

function thoughts.fill()
  local distance, queue, next = { [0] = 0 }, { 0 }, 1
  for cell = 1, SIDE * SIDE - 1 do distance[cell] = -1 end
  while queue[next] do
    local cell = queue[next]
    next = next + 1
    for _, step in ipairs(STEPS) do
      local x, y = cell % SIDE + step[1], cell // SIDE + step[2]
      if x >= 0 and x < SIDE and y >= 0 and y < SIDE and distance[y * SIDE + x] < 0 then
        distance[y * SIDE + x] = distance[cell] + 1
        queue[#queue + 1] = y * SIDE + x
      end
    end
  end
  return distance[SIDE * SIDE - 1]
end

local function negamax(stones)
  local best = -1
  for take = 1, math.min(3, stones) do best = math.max(best, -negamax(stones - take)) end
  return best
end

function thoughts.search() return negamax(13) end

local NUMBERS = {}
for i = 0, 999 do NUMBERS[i + 1] = i * 7919 % 1009 end

function thoughts.order()
  local sorted = table.move(NUMBERS, 1, #NUMBERS, 1, {})
  table.sort(sorted)
  return sorted[501]
end

for line in io.lines() do print(thoughts[line]()) end
