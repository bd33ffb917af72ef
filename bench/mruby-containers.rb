# SPDX-License-Identifier: MIT
# Makes objects that hold arrays, hashes and strings, and drops nearly all of them at once.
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

recent = Array.new(16)
200_000.times do |number|
  record = Record.new(number)
  record.add("new")
  recent[number % 16] = record if number % 100 == 0
end
