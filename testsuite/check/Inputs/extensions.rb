# SPDX-License-Identifier: MIT
# The tests of date seldom hold more than fixnums. A far year and a fine fraction are references.
require "date"

far = Date.new(10**30, 1, 1)
fine = DateTime.new(10**30, 1, 1, 1, 1, Rational(1, 3 * 10**9), "+01:00")
[far, fine].each do |date|
  Marshal.load(Marshal.dump(date + 1))
  date.new_start.to_datetime.new_offset("+02:00").to_date.jd
  date.class.allocate.marshal_load(date.marshal_dump)
end
