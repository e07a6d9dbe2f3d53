/** Runs before any script. It gets the opened libraries, and returns what `Slot` lists. */
export const PRELUDE = String.raw`
local globals, string, table, math, utf8, debug = ...
local error, rawget, type = error, rawget, type
local next, tostring, setmetatable = next, tostring, setmetatable
local byte, format, match = string.byte, string.format, string.match
local pack, sort, unpack = table.pack, table.sort, table.unpack
local getinfo, getmetatable = debug.getinfo, debug.getmetatable

globals.string, globals.table, globals.math, globals.utf8 = string, table, math, utf8
for _, name in next, { "load", "loadfile", "dofile", "print", "warn", "collectgarbage" } do globals[name] = nil end
math.random, math.randomseed, string.dump = nil, nil, nil

-- What a quick run may call: these take time in line with their arguments, and those below with a table's length.
local linear_builtins = {
  assert, error, ipairs, (ipairs({})), next, pcall, rawequal, rawget, rawlen, rawset, select, tonumber, tostring, type,
  getmetatable, setmetatable, format, string.byte, string.char, string.len, string.lower, string.upper, string.reverse,
  string.sub, table.concat, pack, unpack, math.abs, math.ceil, math.floor, math.max, math.min, math.tointeger, math.type,
}
local table_builtins = { table.insert, table.remove, sort }

local function metafield(value, name)
  local metatable = getmetatable(value)
  return metatable and rawget(metatable, name)
end

local function check_table(value, name)
  if type(value) ~= "table" then error(format("bad argument #1 to '%s' (table expected, got %s)", name, type(value)), 3) end
end

-- Tables and functions are numbered as they are first met, and the number stands in for the address.
local serials, last_serial = setmetatable({}, { __mode = "k" }), 0
local function serial(value)
  if not serials[value] then
    last_serial = last_serial + 1
    serials[value] = last_serial
  end
  return serials[value]
end

local function without_address(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" or metafield(value, "__tostring") then return value end
  return format("%s: #%d", kind, serial(value))
end

function globals.tostring(value) return tostring(without_address(value)) end

-- Reads bytes, because matching a pattern would take every call that formats off the quick path.
local PERCENT, LETTER_A, LETTER_P = byte("%Ap", 1, 3)
local function formats_address(pattern)
  local in_conversion = false
  for at = 1, #pattern do
    local code = byte(pattern, at)
    if code == PERCENT then
      in_conversion = not in_conversion
    elseif in_conversion and code >= LETTER_A then
      if code == LETTER_P then return true end
      in_conversion = false
    end
  end
  return false
end

function string.format(pattern, ...)
  local args = pack(...)
  for at = 1, args.n do args[at] = without_address(args[at]) end
  if type(pattern) == "string" and formats_address(pattern) then error("'%p' is not available", 2) end
  return format(pattern, unpack(args, 1, args.n))
end

-- A finalizer would run with hooks switched off, where nothing could stop it.
function globals.setmetatable(value, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("__gc is not available", 2) end
  return setmetatable(value, metatable)
end

local ranks = { number = 1, string = 2, boolean = 3, table = 4, ["function"] = 4 }
local function precedes(left, right)
  local rank, other = ranks[type(left)], ranks[type(right)]
  if rank ~= other then return rank < other end
  if rank <= 2 then return left < right end
  if rank == 3 then return right and not left end
  return serial(left) < serial(right)
end

local function sorted_keys(subject)
  local keys, count, kind, uniform = {}, 0, type((next(subject))), true
  for key in next, subject do
    count = count + 1
    keys[count] = key
    uniform = uniform and type(key) == kind
  end
  if count > 1 then sort(keys, not (uniform and ranks[kind] <= 2) and precedes or nil) end
  return keys
end

-- Steps to the next key that still has a value, since a loop may remove keys as it goes.
local function advance(subject, cursor)
  local keys = cursor.keys
  for at = cursor.at + 1, #keys do
    local value = rawget(subject, keys[at])
    if value ~= nil then
      cursor.at = at
      return keys[at], value
    end
  end
  return nil
end

local cursors = setmetatable({}, { __mode = "k" })
local function sorted_next(subject, previous)
  check_table(subject, "next")
  if previous == nil then
    cursors[subject] = nil
    local first = next(subject)
    for key in next, subject do
      if precedes(key, first) then first = key end
    end
    if first == nil then return nil end
    return first, rawget(subject, first)
  end
  local cursor = cursors[subject]
  if not cursor or cursor.keys[cursor.at] ~= previous then
    local keys, at = sorted_keys(subject), 0
    while at < #keys and not precedes(previous, keys[at + 1]) do at = at + 1 end
    cursor = { keys = keys, at = at }
    cursors[subject] = cursor
  end
  return advance(subject, cursor)
end
globals.next = sorted_next

function globals.pairs(subject)
  local custom = metafield(subject, "__pairs")
  if custom then return custom(subject) end
  check_table(subject, "pairs")
  local cursor = { keys = sorted_keys(subject), at = 0 }
  return function(_, previous)
    if cursor.keys[cursor.at] ~= previous then return sorted_next(subject, previous) end
    return advance(subject, cursor)
  end, subject, nil
end

-- Starts every message with the line of the script, whatever was thrown and from where.
local function describe_error(thrown)
  if type(thrown) == "table" and type(rawget(thrown, "message")) == "string" then thrown = rawget(thrown, "message") end
  local message = tostring(without_address(thrown))
  message = match(message, "^sandbox:%d+: (.*)") or message
  if match(message, "^script:%d+: ") or match(message, "^exec:%d+: ") then return message end
  for level = 2, 200 do
    local frame = getinfo(level, "Sl")
    if not frame then break end
    if frame.currentline > 0 and frame.source ~= "=sandbox" then
      return format("%s:%d: %s", frame.short_src, frame.currentline, message)
    end
  end
  return message
end

local standard = {}
for name, value in next, globals do standard[name] = value end

-- Maps each global function that the script defined to its first line, or to 0 if it is another's under a new name.
local function list_functions()
  local lines = {}
  for name, value in next, globals do
    if type(name) == "string" and type(value) == "function" and value ~= standard[name] then
      local origin = getinfo(value, "S")
      lines[name] = origin.source == "=script" and origin.linedefined or 0
    end
  end
  return lines
end

return describe_error, list_functions, globals, linear_builtins, table_builtins
`;
