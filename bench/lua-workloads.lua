-- SPDX-License-Identifier: MIT
-- lua lua-workloads.lua NAME [SIZE]: one workload of lua.sh or checker.sh. Each checks its result.
local workloads = {}

function workloads.trees()
  local function grow(depth)
    return depth == 0 and {} or {grow(depth - 1), grow(depth - 1)}
  end
  local function count(tree)
    return tree[1] and 1 + count(tree[1]) + count(tree[2]) or 1
  end
  for _ = 1, 12 do
    assert(count(grow(13)) == 16383)
  end
end

function workloads.calls()
  local function fibonacci(n)
    return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
  end
  assert(fibonacci(27) == 196418)
end

function workloads.tables()
  local numbers, seen, state = {}, {}, 1
  for i = 1, 40000 do
    state = state * 48271 % 2147483647
    numbers[i], seen[state] = state, {i}
  end
  table.sort(numbers)
  assert(numbers[1] < numbers[2] and seen[numbers[1]])
end

-- A word count with formatting, as scripts handle text.
function workloads.text()
  local lines, counts = {}, {}
  for i = 1, 20000 do
    lines[i] = string.format("line %d of word%d and item%d", i, i % 700, i % 31)
  end
  for word in table.concat(lines, "\n"):gmatch("%a+%d*") do
    counts[word:upper()] = (counts[word:upper()] or 0) + 1
  end
  assert(counts.LINE == 20000)
end

function workloads.compiler()
  for i = 1, 5000 do
    local chunk = load(("local a, b = ... local t = {x = a, y = b} return t.x + t.y + %d"):format(i))
    assert(load(string.dump(chunk))(1, 2) == i + 3)
  end
end

-- The worst case: nearly every operation copies a few bytes into a new object.
function workloads.concatenation()
  local total = 0
  for _ = 1, 3000 do
    local text = ""
    for _ = 1, 60 do
      text = text .. "ab"
    end
    total = total + #text
  end
  assert(total == 360000)
end

function workloads.container(size)
  local container = {}
  for i = 1, size do
    container[{}] = {i}
  end
  assert(next(container))
end

local name, size = ...
workloads[name](tonumber(size))
