# SPDX-License-Identifier: MIT
# mruby mruby-workloads.rb containers|copies|globals
class Record
  def initialize(number)
    @name = "record #{number}"
    @tags = ["a", "b", number.to_s, [number]]
    @fields = { name: @name, tags: @tags, "key" => "value" }
  end

  def add(tag)
    @tags << tag
    @fields[tag] = @tags + [@name]
  end
end

# Makes objects that hold arrays, hashes and strings, and drops nearly all of them at once.
def containers
  recent = Array.new(16)
  200_000.times do |number|
    record = Record.new(number)
    record.add("new")
    recent[number % 16] = record if number % 100 == 0
  end
end

# The next two do little but run the fallback hook, which is the worst case for inserted barriers.
def copies
  record = Record.new(0)
  500_000.times { record.dup }
end

def globals
  text = "text"
  500_000.times { $first = $second = $third = $fourth = text }
end

__send__(ARGV.fetch(0))
