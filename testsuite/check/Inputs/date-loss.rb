# SPDX-License-Identifier: MIT
# Loses a value in the Date of an unmodified Ruby 3.1.2, or crashes.
require "date"

dates = Array.new(200) { Date.allocate }
4.times { GC.start } # they are old now
dates.each { |date| date.__send__(:initialize_copy, Date.new(10**30)) }
3.times do
  GC.start(full_mark: false)
  10_000.times { "x" * 3 }
end
puts dates.all? { |date| (date.year rescue nil) == 10**30 } ? "intact" : "lost"
