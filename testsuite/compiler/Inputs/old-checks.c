/* SPDX-License-Identifier: MIT */
/* Takes a forced return through the calls that version 0.1.0 emitted. */
#include "../../../runtime/entry-points.h"

int main(void) {
  g1wb_thread_id self = g1wb_thread_self();
  int failures = g1wb_earlyret_take(G1WB_RETURN_INT);
  failures += g1wb_force_return_int(self, -5) || !g1wb_earlyret_take(G1WB_RETURN_INT) ||
              g1wb_earlyret_finish_int() != -5;
  failures += g1wb_force_return_float(self, 1.5F) || !g1wb_earlyret_take(G1WB_RETURN_FLOAT) ||
              g1wb_earlyret_finish_float() != 1.5F;
  failures += g1wb_force_return_double(self, 2.5) || !g1wb_earlyret_take(G1WB_RETURN_DOUBLE) ||
              g1wb_earlyret_finish_double() != 2.5;
  failures += g1wb_force_return_ref(self, &self) || !g1wb_earlyret_take(G1WB_RETURN_REF) ||
              g1wb_earlyret_finish_ref() != &self;
  failures += g1wb_force_return_void(self) || !g1wb_earlyret_take(G1WB_RETURN_VOID);
  g1wb_earlyret_finish_void();
  return failures || g1wb_force_return_void(self);
}
