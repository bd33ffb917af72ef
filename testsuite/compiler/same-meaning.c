/* SPDX-License-Identifier: MIT */
/* An annotation neither rejects nor changes valid C. NOLINT-FILE: GNU extensions. */
// RUN: %each(-O0 -O2) %cc $flag %s -o %t && %run %t
// RUN: not %cc -O2 -DPUNS -c %s -o /dev/null 2>&1 | grep 'break strict-aliasing rules'
#include <g1wb.h>

#define SAME_TYPE(left, right) _Static_assert(__builtin_types_compatible_p(left, right), #left)
#define SAME_LAYOUT(left, right)                                                                   \
  _Static_assert(sizeof(left) == sizeof(right) && _Alignof(left) == _Alignof(right), #left)

typedef uintptr_t G1WB_REF word;
typedef G1WB_REF struct node *ref;
struct node {
  long key;
  ref next;
};

word returns_a_word(word);
word *returns_slots(word);
uintptr_t returns_a_word(uintptr_t);
ref returns_a_reference(ref), (*points_to_such_a_function)(ref);
SAME_TYPE(word, uintptr_t);
SAME_TYPE(ref *, struct node **);

typedef void *line[8] __attribute__((aligned(64)));
struct annotated {
  char c;
  line G1WB_REF slots;
};
struct plain {
  char c;
  line slots;
};
SAME_LAYOUT(struct annotated, struct plain);

struct flags {
  word kind : 4, rest : 12;
};
struct plain_flags {
  uintptr_t kind : 4, rest : 12;
};
SAME_LAYOUT(struct flags, struct plain_flags);

#ifdef PUNS
ref pun(void) {
  static double real;
  return *(ref *)&real;
}
#endif

int main(void) {
  static struct node node;
  static const long offset = (char *)&((struct node *)0)->next - (char *)0;
  static const long within = (char *)&((struct node *)&node)->next - (char *)&node;
  void *raw = &node;
  _Static_assert(_Generic((char *)(struct node *)raw, char * : 1, default : 0), "a cast's type");
  return offset != sizeof(long) || within != offset ||
         (char *)&((struct node *)raw)->next - (char *)raw != offset;
}
