/* SPDX-License-Identifier: MIT */
/* Linked into the tests on sparc32, by --wrap. Linux keeps the 64-bit registers and %asi of a
   32-bit process across a signal, and qemu does not, so there a signal derails glibc's memset and
   memcpy. These use only what qemu keeps. */
#include <stddef.h>
#include <stdint.h>

typedef volatile uint32_t __attribute__((may_alias)) word;
typedef volatile unsigned char byte;

/* A test may have its own. */
__attribute__((weak)) void *__wrap_memset(void *begin, int value, size_t size) {
  byte *at = begin, *end = at + size;
  while (at < end && (uintptr_t)at % sizeof(word))
    *at++ = (unsigned char)value;
  for (; (size_t)(end - at) >= sizeof(word); at += sizeof(word))
    *(word *)at = (unsigned char)value * 0x01010101U;
  while (at < end)
    *at++ = (unsigned char)value;
  return begin;
}

void *__wrap_memmove(void *to, const void *from, size_t size) {
  size_t step = ((uintptr_t)to | (uintptr_t)from | size) % sizeof(word) ? 1 : sizeof(word);
  for (size_t done = 0; done < size; done += step) {
    size_t at = (uintptr_t)to < (uintptr_t)from ? done : size - done - step;
    if (step == 1)
      ((byte *)to)[at] = ((const byte *)from)[at];
    else
      ((word *)to)[at / sizeof(word)] = ((const word *)from)[at / sizeof(word)];
  }
  return to;
}

void *__wrap_memcpy(void *to, const void *from, size_t size) {
  return __wrap_memmove(to, from, size);
}
