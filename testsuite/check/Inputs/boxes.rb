# SPDX-License-Identifier: MIT
require "boxes"

boxes = Array.new(5000) { Box.new(nil).set_carefully(+"value") }.select.with_index { |_, i| i % 50 == 0 }
GC.verify_compaction_references(double_heap: true, toward: :empty)
4.times.map { |i| Thread.new { 1000.times { boxes[i].set_carefully(+"value") } } }.each(&:join)
Process.wait(fork { boxes[0].set_carefully(+"value") })
abort unless $?.success?

kept = Array.new(6) { +"kept" }
Box.new(kept[0])
boxes[10].set_after_moving(kept[1])
boxes[11].set_for_wrong_owner(kept[2])
boxes[12].copy_in(kept[3])
boxes[13].insert(kept[4], kept[5])
exit!(0)
