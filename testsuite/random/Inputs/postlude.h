/* SPDX-License-Identifier: MIT */
/* What the random programs use before the compiler has seen all of it. */
struct completed_later {
  ref first;
};

OPAQUE void copy_defined_later(void *to, const void *from, size_t size) {
  memmove(to, from, size);
}
