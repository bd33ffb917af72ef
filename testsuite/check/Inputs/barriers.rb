# SPDX-License-Identifier: MIT
# Reaches mruby's barriers with owners that are not new, and values that they do not hold.
def fresh
  Object.new
end

def many(count = 20)
  Array.new(count) { fresh }
end

array = many
array = [*array, fresh]
array.push(fresh, fresh)
array.unshift(fresh, fresh)
array.insert(0, fresh)
array[1] = fresh
array[1, 2] = many(3)
array.concat(many(2))
many.replace(many(2))
many.replace(many(40))
many.__send__(:initialize_copy, many(40).freeze)
[fresh, fresh, fresh] + [fresh, fresh]

hash = { fresh => fresh }
hash[fresh] = fresh
hash = { name: fresh, **{ fresh => fresh } }

object = fresh
object.instance_variable_set(:@name, fresh)
object.clone.dup
def object.single; end
object.clone

Range.allocate.__send__(:initialize, "a", "b")
Exception.new.__send__(:initialize, "message")
Exception.new.set_backtrace(["here"])
begin
  raise RuntimeError.new
rescue => error
  error.backtrace
end
record = Struct.new(:name).new(1)
record.name = fresh

class Base
  @@shared = fresh
  @@shared = fresh
  CONSTANT = fresh
  def name; end
  alias other name
  define_method(:block) { fresh }
end
module Mixin
  def mixed; end
end
module Front; end
class Derived < Base
  include Mixin
  prepend Front
end
Derived.dup
anonymous = Class.new(Base)
anonymous.const_set(:Inner, Class.new)
Named = anonymous
Named::Inner.to_s
Class.new.class_eval { def late; end }

def closure
  kept = nil
  setter = -> { kept = fresh }
  kept = fresh
  setter
end
closure.call
object.instance_eval { -> { def inner; end }.call }

def evaluates
  eval("local = fresh; -> { local }")
end
evaluates

def make_scope
  binding
end
scope = make_scope
2.times { scope.local_variable_set(:added, fresh) }

fiber = Fiber.new { |first| Fiber.yield(fresh); [first, fresh] }
fiber.resume(fresh)
fiber.resume(fresh)
Fiber.new { kept = nil; array << -> { kept }; fresh; kept = fresh }.resume
late = Fiber.allocate
late.__send__(:initialize) { fresh }

if Object.const_defined?(:Set)
  set = Set.new(many(2))
  set << fresh
  set.merge(Set.new(many(2))).replace(Set.new(many(2))).dup
  set.add_all(fresh, fresh) if set.respond_to?(:add_all)
  (set & Set.new([*set, fresh])) ^ Set.new(many(2))
  Set[fresh, Set[fresh]].flatten
end
puts "done"
