/* SPDX-License-Identifier: MIT */
/* g1wb_gc_blocking, and the way into the heap for a function that foreign code has called.
   plugin/keep/entries.h shows the other side. */
#include "gc/threads/results.h"
#include "members.h"

enum ticket { NO_TICKET, WAS_BLOCKING, WAS_DETACHED, AWAITS_RESULTS };

static void begin_blocking(void) {
  self.is_blocking = true;
  self.may_park_in_waits = false;
  set_inside(false);
  close_buffers(&self);
  park();
}

static void end_blocking(void) {
  unpark();
  set_inside(true);
  self.is_blocking = false;
}

struct blocking_call {
  void *(*function)(void *);
  void *argument;
};

static void finish_call(void *outer) {
  end_blocking();
  self.callbacks = *(struct callbacks *)outer;
  drop_received_parcels();
}

static void *block(void *data) {
  const struct blocking_call *call = data;
  void *result;
  struct callbacks outer = self.callbacks;
  self.callbacks = (struct callbacks){.blocking_function = (void *)call->function};
  begin_blocking();
  pthread_cleanup_push(finish_call, &outer);
  result = call->function(call->argument);
  pthread_cleanup_pop(true);
  return result;
}

void *g1wb_gc_blocking(void *(*function)(void *), void *argument) {
  if (!self.is_blocking) {
    check_may_call(__func__);
    return with_registers_saved(block, &(struct blocking_call){function, argument});
  }
  void *outer_function = self.callbacks.blocking_function;
  self.callbacks.blocking_function = (void *)function;
  void *result = function(argument);
  self.callbacks.blocking_function = outer_function;
  return result;
}

/* Where signals stop threads, one that uses only words can simply go on as any other does. */
static enum ticket enter_from_blocking(unsigned uses) {
  if (stops_at_safepoints() ? !(uses & G1WB_USES_SLOTS) : self.handler_frame != NULL)
    return NO_TICKET;
  end_blocking();
  self.may_park_in_waits = true;
  return uses & G1WB_USES_SLOTS ? WAS_BLOCKING : NO_TICKET;
}

static enum ticket enter(unsigned uses) {
  if (self.is_blocking)
    return enter_from_blocking(uses);
  if (self.handler_frame) /* listing a thread needs malloc */
    return NO_TICKET;
  if (!stops_at_safepoints() || self.is_programs) {
    set_inside(true);
    list_thread();
    return NO_TICKET;
  }
  if ((uses & (G1WB_USES_SLOTS | G1WB_USES_ATTACHING)) != G1WB_USES_SLOTS)
    return NO_TICKET;
  check_may_call("a callback");
  self.may_park_in_waits = true;
  return WAS_DETACHED;
}

/* In `callback() { struct node *node = new_node(); ... }` only new_node is seen to use the heap. So
   its ticket is kept until the callback returns. */
int g1wb_gc_enter_(unsigned uses, void *function) {
  struct callbacks *own = &self.callbacks;
  if (self.is_busy || function == own->blocking_function)
    return NO_TICKET;
  if (function == own->called_again) {
    own->called_again = NULL;
    return NO_TICKET;
  }
  enum ticket ticket = enter(uses);
  if (ticket && own->awaiting_count && uses & G1WB_GIVES_POINTERS) {
    own->kept_ticket = ticket;
    return NO_TICKET;
  }
  if (ticket || g1wb_gc_is_inside_ || !(uses & G1WB_USES_RESULTS) || self.handler_frame)
    return ticket;
  own->awaiting_count++;
  own->called_again = function;
  return AWAITS_RESULTS;
}

void g1wb_gc_leave_(int ticket) {
  if (ticket == AWAITS_RESULTS && --self.callbacks.awaiting_count == 0) {
    ticket = self.callbacks.kept_ticket;
    self.callbacks.kept_ticket = NO_TICKET;
  }
  if (ticket == WAS_BLOCKING && self.membership == ATTACHED && !self.is_blocking)
    begin_blocking();
  else if (ticket == WAS_DETACHED && self.membership == ATTACHED)
    g1wb_gc_detach();
}
