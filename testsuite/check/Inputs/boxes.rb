# SPDX-License-Identifier: MIT
require "boxes"

boxes = Array.new(5000) { Box.new(nil).set_carefully(+"value") }.select.with_index { |_, i| i % 50 == 0 }
cell = Array.new(5000) { Cell.new }.last
GC.verify_compaction_references((RUBY_VERSION < "3.2" ? :double_heap : :expand_heap) => true, toward: :empty)
4.times.map { |i| Thread.new { 1000.times { boxes[i].set_carefully(+"value") } } }.each(&:join)
Process.wait(fork { boxes[0].set_carefully(+"value") })
abort unless $?.success?

kept = Array.new(11) { +"kept" }
Box.new(kept[0])
boxes[10].set_after_moving(kept[1])
boxes[11].set_for_wrong_owner(kept[2])
boxes[12].copy_in(kept[3])
boxes[13].insert(kept[4], kept[5])
boxes[14].change_table(*kept[6, 3])
cell.set(*kept[9, 2])
Warning[:experimental] = false
ractor = Ractor.new { Box.new(nil).set_in_ractor(+"kept").then { GC.start } }
ractor.respond_to?(:value) ? ractor.value : ractor.take
exit!(0)
