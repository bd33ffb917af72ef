/* SPDX-License-Identifier: MIT */
/* A runtime with more members than its description names. */
#include <stdint.h>

typedef uintptr_t box;

struct string; /* an object, which another unit defines */
struct part {
  struct node *inner;
};
struct entry {
  struct node *key;
};
struct node {
  struct node *left;
  struct node *right;
  struct node *children[2];
  struct part nested;
  struct string *name;
  struct entry *entries;
  box first;
  box second;
  struct node *next_to_sweep;
  uintptr_t hash;
  char *text;
  void *data;
#ifdef TABLE_OF
  TABLE_OF *table;
#endif
};
extern int hooks;
