-- JSON as Ludus writes and reads it. decode trusts its text to be valid, with no spaces between its parts.
local json = {}
local byte, find, match, sub = string.byte, string.find, string.match, string.sub
local QUOTE, LIST, LIST_END, OBJECT, OBJECT_END, COMMA = byte('"[]{},', 1, -1)
local WORDS = { ["true"] = true, ["false"] = false }
local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function unescape(letter, digits)
  if letter == "u" then return utf8.char(tonumber(digits, 16)) end
  return (ESCAPES[letter] or letter) .. digits
end

-- Each reader returns a value, and the place after it.
local function read_string(text, at)
  local plain, after = match(text, '^"([^"\\]*)"()', at)
  if plain then return plain, after end
  local last = find(text, '["\\]', at + 1)
  while byte(text, last) ~= QUOTE do last = find(text, '["\\]', last + 2) end
  return sub(text, at + 1, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", unescape), last + 1
end

local function read(text, at)
  local first = byte(text, at)
  if first == QUOTE then return read_string(text, at) end
  if first ~= LIST and first ~= OBJECT then
    local word, after = match(text, "^([^,%]}]+)()", at)
    return tonumber(word) or WORDS[word], after
  end
  local value, count, key = {}, 0, nil
  if byte(text, at + 1) == (first == LIST and LIST_END or OBJECT_END) then return value, at + 2 end
  repeat
    count = count + 1
    if first == OBJECT then key, at = read_string(text, at + 1) end
    value[key or count], at = read(text, at + 1)
  until byte(text, at) ~= COMMA
  return value, at + 1
end

function json.decode(text)
  return (read(text, 1))
end

local function escape(letter)
  return string.format("\\u%04x", byte(letter))
end

-- A table is a list if it is empty or has an item 1.
function json.encode(value)
  local kind = math.type(value) or type(value)
  if kind == "integer" or kind == "boolean" then return tostring(value) end
  if kind == "string" then return '"' .. value:gsub('[%c"\\]', escape) .. '"' end
  if kind == "float" then
    if value ~= value then return '"NaN"' end
    if math.abs(value) == math.huge then return value > 0 and '"Infinity"' or '"-Infinity"' end
    return string.format("%.17g", value)
  end
  if kind ~= "table" then error("a reply cannot hold a " .. kind, 0) end
  local parts = {}
  if value[1] ~= nil or next(value) == nil then
    for i = 1, #value do parts[i] = json.encode(value[i]) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json.encode(tostring(key)) .. ":" .. json.encode(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

return json
