/* SPDX-License-Identifier: MIT */
/* Keeps the stacks in a treap, by their addresses. One that is a local array needs no record, since
   it is scanned with the stack that it lies on. */
#include "coroutines.h"

#include "gc/weak/watches.h"
#include "scanning.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

struct coroutine {
  struct stack stack;
  struct watch *object; /* a weak reference, if the stack is in the heap */
  struct coroutine *lower, *higher;
  struct coroutine *next_gone;
};

atomic_bool has_coroutines;
static struct coroutine *root;
static struct pool pool;

static uint32_t rank_of(const struct coroutine *node) {
  return (uint32_t)((uintptr_t)node->stack.low * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* The link to a stack that overlaps the bytes from BEGIN up to END, or to null. */
static struct coroutine **link_to(const char *begin, const char *end) {
  struct coroutine **link = &root;
  while (*link && (end <= (*link)->stack.low || begin >= (*link)->stack.high))
    link = end <= (*link)->stack.low ? &(*link)->lower : &(*link)->higher;
  return link;
}

static void insert(struct coroutine *node) {
  struct coroutine **link = &root, **lower = &node->lower, **higher = &node->higher;
  while (*link && rank_of(*link) > rank_of(node))
    link = node->stack.low < (*link)->stack.low ? &(*link)->lower : &(*link)->higher;
  for (struct coroutine *rest = *link; rest;)
    if (rest->stack.low < node->stack.low) {
      *lower = rest;
      rest = *(lower = &rest->higher);
    } else {
      *higher = rest;
      rest = *(higher = &rest->lower);
    }
  *lower = *higher = NULL;
  *link = node;
}

static void remove_at(struct coroutine **link) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the callers have found it */
  struct coroutine *node = *link, *lower = node->lower, *higher = node->higher;
  while (lower && higher)
    if (rank_of(lower) > rank_of(higher)) {
      *link = lower;
      lower = *(link = &lower->higher);
    } else {
      *link = higher;
      higher = *(link = &higher->lower);
    }
  *link = lower ? lower : higher;
  if (node->object)
    free_watch(node->object);
  give_record(&pool, node);
}

bool remove_stacks(const char *begin, size_t size) {
  bool has_removed = false;
  for (struct coroutine **link; *(link = link_to(begin, begin + size)); has_removed = true)
    remove_at(link);
  return has_removed;
}

static bool is_on(const struct stack *stack, const char *address) {
  return address >= stack->low && address < stack->high;
}

struct stack *stack_at(struct mutator *thread, const char *address) {
  if (is_on(&thread->stack, address))
    return &thread->stack;
  struct coroutine *found = *link_to(address, address + 1);
  if (found)
    return &found->stack;
  /* The main thread's can outgrow its first bounds, if the program raises the limit. */
  struct rlimit limit;
  if (thread->kernel_id != getpid() || address >= thread->stack.high ||
      getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur == RLIM_INFINITY ||
      (size_t)(thread->stack.high - address) > limit.rlim_cur)
    return NULL;
  thread->stack.low = thread->stack.high - MIN(limit.rlim_cur, (uintptr_t)thread->stack.high);
  return &thread->stack;
}

static void lower_top(struct stack *stack, char *position) {
  stack->top = stack->has_nested && stack->top ? MIN(stack->top, position) : position;
}

void note_departure(char *position) {
  struct stack *stack = stack_at(&self, position);
  if (stack)
    lower_top(stack, position);
}

/* The stack whose frames these bytes are a part of, or null. */
static struct stack *enclosing_stack(const char *begin, const char *end) {
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    if (is_on(&thread->stack, begin))
      return &thread->stack;
  struct coroutine *found = *link_to(begin, end);
  return found && is_on(&found->stack, stack_pointer()) && found->stack.low < begin ? &found->stack
                                                                                    : NULL;
}

int add_stack(char *begin, size_t size, char *top) {
  has_coroutines = true;
  struct stack *outer = enclosing_stack(begin, begin + size);
  if (outer) {
    outer->has_nested = true;
    return 0;
  }
  remove_stacks(begin, size);
  char *object = find_object(begin);
  struct coroutine *node = take_record(&pool, sizeof *node);
  if (!node)
    return ENOMEM;
  if (object && !(node->object = new_watch(WEAK_REFERENCE, object))) {
    give_record(&pool, node);
    return ENOMEM;
  }
  if (object) { /* so it becomes PLAIN */
    clear_in_header(object, (header)(MOST_LAYOUTS - 1) << LAYOUT_SHIFT);
    set_in_header(object, STAYS);
  }
  node->stack = (struct stack){begin, begin + size, top, false};
  insert(node);
  return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): a treap is shallow */
static void visit_all(struct coroutine *node, bool (*visit)(struct coroutine *, void *), void *data,
                      struct coroutine **gone) {
  for (; node; node = node->higher) {
    visit_all(node->lower, visit, data, gone);
    if (!visit(node, data)) {
      node->next_gone = *gone;
      *gone = node;
    }
  }
}

/* Forgets those for which VISIT gives false. */
static void sift(bool (*visit)(struct coroutine *, void *), void *data) {
  struct coroutine *gone = NULL;
  visit_all(root, visit, data, &gone);
  for (struct coroutine *next; gone; gone = next) {
    next = gone->next_gone;
    remove_at(link_to(gone->stack.low, gone->stack.high));
  }
}

static bool dirty_frames(struct coroutine *node, void *bytes) {
  if (!node->object || !node->object->object)
    return !node->object;
  if (node->stack.top) {
    dirty_cards(node->stack.top, node->stack.high);
    *(size_t *)bytes += (size_t)(node->stack.high - node->stack.top);
  }
  return true;
}

size_t dirty_stacks_in_heap(void) {
  size_t bytes = 0;
  sift(dirty_frames, &bytes);
  return bytes;
}

static void read_frames(struct worker *worker, void *item) {
  const struct stack *stack = item;
  reach_words(worker, stack->top, stack->high);
}

static bool reach_from_frames(struct coroutine *node, void *worker) {
  return node->object || !node->stack.top || try_to_read(read_frames, worker, &node->stack);
}

void reach_suspended_stacks(struct worker *worker) {
  if (!root)
    return;
  begin_risky_reads();
  sift(reach_from_frames, worker);
  end_risky_reads();
}
