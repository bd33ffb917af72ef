-- SPDX-License-Identifier: MIT
-- Reaches each of Lua's barriers with an owner that is not new, and a value that it does not hold.
collectgarbage("stop")

local t = {1, 2, name = 1, [true] = 1}
local key = true
t[1] = {}
t.name = {}
t[key] = {}
t.fresh = {}
t[{}] = 1
some_global = 1
some_global = {}
rawset(t, "name", {})
set_table(t, key, {})
set_name(t, {})
set_by_address(t, {})
table.move({{}}, 1, 1, 2, t)
setmetatable(t, {})
local list = {{}, {}, {}}

-- An assignment that reaches its table through __newindex.
local inner = {name = 1}
setmetatable({}, {__newindex = inner}).name = {}

local userdata = new_userdata()
debug.setuservalue(userdata, {})
debug.setmetatable(userdata, {})
keep_in_upvalue({})
debug.setupvalue(keep_in_upvalue, 1, {})

local function counter()
  local first, second = {}, {}
  return function() first = {}; return second end
end
local one, other = counter(), counter()
one()
debug.setupvalue(one, 2, {})
debug.upvaluejoin(one, 1, other, 2)

-- An upvalue is closed with a barrier only once the collector has seen it.
pcall(collectgarbage, "generational")
do
  local open = 1
  list[1] = function() return open end
  collectgarbage()
  open = {}
end
pcall(collectgarbage, "incremental")

-- A reader may collect between any two bytes.
local function load_slowly(text)
  local position = 0
  return assert(load(function()
    position = position + 1
    return text:sub(position, position)
  end))
end
local source = [[
  local outer, word = {}, "constant"
  return function(parameter) return function() return outer, word, parameter, "inner", "a constant that is too long to be among the short strings" end end
]]
local compiled = load_slowly(source)
load_slowly(string.dump(compiled))
load_slowly(string.dump(compiled(), true))

-- Moves within one table need no barrier.
local grown = {}
for i = 1, 300 do grown[i], grown["k" .. i] = {}, {} end
for i = 1, 290 do grown[i] = nil end
for i = 301, 900 do grown["k" .. i] = i end
coroutine.wrap(function(...) coroutine.yield({...}) end)({})
assert(not pcall(error, {}))
print("done")
