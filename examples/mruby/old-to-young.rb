# SPDX-License-Identifier: MIT
# mruby old-to-young.rb [--list | KIND...]: stores new objects into old ones in both of the
# collector's modes, lets it run, and reads them back. A missing barrier gives "lost", or a crash.

# Too long to lie inside its object, so a string that was freed does not look right by chance.
def young(number)
  "a string that only its owner holds: #{number}"
end

def filler(count)
  Array.new(count, 0)
end

def table(count)
  (1..count).each_with_object({}) { |key, hash| hash[key] = 0 }
end

KINDS = {}

# MAKE gives an owner. STORE gives it young(number), and READ fetches that again.
def kind(name, make, store, read)
  KINDS[name] = [make, store, read]
end

def array_kind(name, make, &store)
  kind(name, make, store, ->(array) { array.find { |element| element != 0 } })
end

array_kind("array-set", -> { filler(2) }) { |a, n| a[1] = young(n) }
array_kind("array-set-long", -> { filler(40) }) { |a, n| a[30] = young(n) }
array_kind("array-append", -> { filler(9) }) { |a, n| a << young(n) }
array_kind("array-push", -> { filler(30) << 0 }) { |a, n| a.push(0, young(n)) }
array_kind("array-unshift", -> { filler(9) }) { |a, n| a.unshift(young(n), 0) }
array_kind("array-splice", -> { filler(9) }) { |a, n| a[2, 3] = [young(n)] }
array_kind("array-concat", -> { filler(9) }) { |a, n| a.concat(filler(30) << young(n)) }
array_kind("array-replace", -> { filler(9) }) { |a, n| a.replace([young(n)]) }
array_kind("shared-array-replace", -> { [] }) { |a, n| a.replace(filler(40) << young(n)) }
array_kind("shared-array-set", -> { filler(40)[1, 30] }) { |a, n| a[3] = young(n) }
array_kind("shared-array-unshift", -> { filler(40).tap(&:shift) }) { |a, n| a.unshift(young(n)) }

def hash_kind(name, size, &store)
  kind(name, -> { table(size) }, store, ->(hash) { hash.to_a.flatten.find { |x| !(Integer === x) } })
end

hash_kind("hash-add", 2) { |h, n| h[0] = young(n) }
hash_kind("hash-key", 2) { |h, n| h[young(n)] = 0 }
hash_kind("hash-update", 2) { |h, n| h[1] = young(n) }
hash_kind("hash-17th-entry", 16) { |h, n| h[0] = young(n) }
hash_kind("hash-add-large", 18) { |h, n| h[0] = young(n) }
hash_kind("hash-update-large", 18) { |h, n| h[1] = young(n) }
hash_kind("hash-replace", 2) { |h, n| h.replace(0 => young(n)) }
hash_kind("hash-replace-large", 2) { |h, n| h.replace(table(18).merge(0 => young(n))) }
kind("hash-default", -> { {} }, ->(h, n) { h.default = young(n) }, ->(h) { h[0] })

class Box
  attr_accessor :first, :last

  def initialize
    @a = @b = @c = @first = 0
  end
end

Pair = Struct.new(:first, :last)

kind("variable-update", -> { Box.new }, ->(b, n) { b.first = young(n) }, ->(b) { b.first })
kind("variable-add", -> { Box.new }, ->(b, n) { b.last = young(n) }, ->(b) { b.last })
kind("variable-copy", -> { [0] }, ->(a, n) { a[0] = Box.new.tap { |b| b.last = young(n) }.dup },
     ->(a) { a[0].last })
kind("struct", -> { Pair.new }, ->(pair, n) { pair.last = young(n) }, ->(pair) { pair.last })
kind("range", -> { Range.allocate }, ->(range, n) { range.__send__(:initialize, "", young(n)) },
     ->(range) { range.last })

def returning(value)
  proc { value }
end

def module_with(value)
  Module.new.tap { |mixin| mixin.define_method(:value, &returning(value)) }
end

def class_kind(name, &store)
  kind(name, -> { Class.new }, store, ->(owner) { owner.new.value })
end

class_kind("class-method") { |c, n| c.define_method(:value, &returning(young(n))) }
class_kind("class-include") { |c, n| c.include(module_with(young(n))) }
class_kind("class-prepend") { |c, n| c.prepend(module_with(young(n))) }
class_kind("class-copied-methods") { |c, n| c.include(module_with(young(n)).dup) }
kind("class-constant", -> { Class.new }, ->(c, n) { c.const_set(:Name, young(n)) }, ->(c) { c::Name })
kind("class-variable", -> { Class.new.tap { |c| c.class_variable_set(:@@name, 0) } },
     ->(c, n) { c.class_variable_set(:@@name, young(n)) }, ->(c) { c.class_variable_get(:@@name) })
kind("singleton-class", -> { Object.new }, ->(o, n) { o.extend(module_with(young(n))) },
     ->(o) { o.value })

def accessors
  kept = nil
  [->(number) { kept = young(number) }, -> { kept }]
end

# The environment is old while it is still on the stack, and takes the value with it as it leaves.
def closing_fiber
  result = []
  fiber = Fiber.new do
    lambda do
      kept = nil
      result << -> { kept }
      kept = young(Fiber.yield)
    end.call
    nil
  end
  fiber.resume
  [fiber, result]
end

kind("closure", -> { accessors }, ->(pair, n) { pair[0].call(n) }, ->(pair) { pair[1].call })
kind("closure-closing", -> { closing_fiber }, ->(pair, n) { pair[0].resume(n) },
     ->(pair) { pair[1][0].call })

def holding_fiber
  Fiber.new do |number|
    kept = young(number)
    Fiber.yield
    kept
  end
end

kind("fiber-stack", -> { holding_fiber }, ->(f, n) { f.resume(n) }, ->(f) { f.resume })
kind("fiber-block", -> { Fiber.allocate }, ->(f, n) { f.__send__(:initialize, &returning(young(n))) },
     ->(f) { f.resume })

kind("exception-message", -> { Exception.new }, ->(e, n) { e.__send__(:initialize, young(n)) },
     ->(e) { e.message })
kind("exception-backtrace", -> { Exception.new }, ->(e, n) { e.set_backtrace([young(n)]) },
     ->(e) { e.backtrace[0] })

# A string's only reference is its class.
kind("string", -> { "old".dup }, ->(s, n) { s.extend(module_with(young(n))) }, ->(s) { s.value })

def make_garbage(count)
  count.times { |number| young(-number) }
end

# The collector is off while the owners are made, so only STORE can be to blame for a loss.
def survives?(generational, make, store, read)
  GC.disable
  owners = Array.new(150) { make.call }
  GC.enable
  GC.start
  GC.generational_mode = generational
  GC.start
  owners.each_with_index do |owner, number|
    store.call(owner, number)
    make_garbage(20)
  end
  make_garbage(3000)
  (0...owners.size).all? { |number| read.call(owners[number]) == young(number) }
end

if ARGV == ["--list"]
  KINDS.each_key { |name| puts name }
else
  names = ARGV.empty? ? KINDS.keys : ARGV
  names.each do |name|
    raise ArgumentError, "no kind '#{name}'; --list shows them" unless KINDS[name]
    [true, false].each do |generational|
      raise "lost: #{name}" unless survives?(generational, *KINDS[name])
    end
  end
  puts "nothing lost in #{names.size} kinds"
end
