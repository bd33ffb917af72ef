# SPDX-License-Identifier: MIT
# mruby-losses.rb NAME: each of these loses a value in a plain build of mruby 3.1.0.
def intact?(values)
  20_000.times { |i| [i, i] } # minor collections, whose garbage takes the place of what was lost
  values.call.all? { |value| value.is_a?(String) && value[0, 4] == "kept" }
end

def replaced(size)
  hash = {}
  GC.start # it is old now
  -> { hash.replace((1..size).inject({}) { |other, i| other[i] = "kept #{i}"; other }); nil }.call
  intact?(-> { hash.values })
end

class Key
  def hash
    $failing ? raise("no hash") : object_id
  end
end

# The 17th entry makes the Hash build an index. If a key's `hash` raises there, the barrier is skipped.
def interrupted
  hash = {}
  16.times { hash[Key.new] = "kept" }
  GC.start
  $failing = true
  -> { (hash[Key.new] = "kept #{17}") rescue nil; nil }.call
  $failing = false
  intact?(-> { hash.values })
end

cases = { "small" => -> { replaced(3) }, "large" => -> { replaced(30) }, "raise" => -> { interrupted } }
puts cases[ARGV[0]].call ? "intact" : "lost"
