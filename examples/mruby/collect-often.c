/* SPDX-License-Identifier: MIT */
/* Link this into mruby with -Wl,--wrap=mrb_obj_alloc, and $MRUBY_COLLECT makes it collect at every
   allocation: `minor` runs a minor collection, and `step` a small step of an incremental one.
   mruby's own MRB_GC_STRESS runs full collections, which need no barrier.

   `later` leaves the collector off until a script calls GC.enable. Only so can a build with no
   barriers at all start unharmed. */
#include <mruby.h>
#include <stdlib.h>
#include <string.h>

struct RBasic *__real_mrb_obj_alloc(mrb_state *mrb, enum mrb_vtype type, struct RClass *class);

struct RBasic *__wrap_mrb_obj_alloc(mrb_state *mrb, enum mrb_vtype type, struct RClass *class) {
  const char *mode = getenv("MRUBY_COLLECT");
  if (mode && strcmp(mode, "step") == 0 && mrb->gc.live == 0) {
    mrb->gc.generational = mrb->gc.full = FALSE;
    mrb->gc.step_ratio = 10;
  }
  if (mode && strcmp(mode, "later") == 0) {
    mrb->gc.disabled |= mrb->gc.live == 0;
    mode = NULL;
  }
  /* Until the first classes are tied together, they are not all reachable. */
  if (mode && mrb->kernel_module)
    mrb_incremental_gc(mrb);
  return __real_mrb_obj_alloc(mrb, type, class);
}
