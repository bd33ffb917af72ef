/* SPDX-License-Identifier: MIT */
/* Each return type is forced into an optimised caller that was built without the plugin.
   NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %plain-cc -O2 -I %support -idirafter /usr/include -DG1WB_WITHOUT_PLUGIN -DCALLER -c %s -o %t.o
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 -fexceptions" "-O2 -fPIC") %execute $flag %t.o
// RUN: %control %arg-earlyret=off %t.o
#include "harness.h"

enum colour { RED, GREEN, BLUE = 200 };
typedef uintptr_t G1WB_REF word;
void request(void);

#ifndef CALLER
#define CALLEE(name, type)                                                                         \
  G1WB_EARLYRET type give_##name(void) {                                                           \
    request();                                                                                     \
    return (type)0;                                                                                \
  }
#define FORCED(name, type, wide, call, value, expected) CALLEE(name, type)
#define MISMATCH(name, call, ...)
#else
static void (*next_request)(void);

void request(void) {
  void (*make)(void) = next_request;
  next_request = NULL;
  if (make)
    make();
}

/* The result is widened by the caller, which may rely on how the ABI has the callee extend it. */
#define FORCED(name, type, wide, call, value, expected)                                            \
  type give_##name(void);                                                                          \
  static void request_##name(void) {                                                               \
    CU_ASSERT_EQUAL(g1wb_force_return_##call(g1wb_thread_self(), value), 0);                       \
  }                                                                                                \
  TEST(forced_##name) {                                                                            \
    next_request = request_##name;                                                                 \
    CU_ASSERT((wide)give_##name() == (expected));                                                  \
    CU_ASSERT_EQUAL(g1wb_earlyret_status(g1wb_thread_self()), G1WB_EARLYRET_TAKEN);                \
    CU_ASSERT((wide)give_##name() == 0);                                                           \
    g1wb_earlyret_cancel(g1wb_thread_self());                                                      \
  }

#define MISMATCH(name, call, ...)                                                                  \
  TEST(call##_into_##name) {                                                                       \
    CU_ASSERT_EQUAL(g1wb_force_return_##call(g1wb_thread_self(), ##__VA_ARGS__), 0);               \
    CU_ASSERT(give_##name() == 0);                                                                 \
    CU_ASSERT_EQUAL(g1wb_earlyret_status(g1wb_thread_self()), G1WB_EARLYRET_TYPE_MISMATCH);        \
    g1wb_earlyret_cancel(g1wb_thread_self());                                                      \
  }
#endif

FORCED(boolean, bool, int64_t, int, INT64_C(1) << 40, 1)
FORCED(signed_char, signed char, int64_t, int, 0x1ff, -1)
FORCED(unsigned_char, unsigned char, int64_t, int, -2, 254)
FORCED(short, short, int64_t, int, 0x18000, -32768)
FORCED(unsigned_short, unsigned short, int64_t, int, -1, 65535)
FORCED(int, int, int64_t, int, 0x1fffffffe, -2)
FORCED(unsigned, unsigned, int64_t, int, -1, 0xffffffff)
FORCED(long, long, int64_t, int, -7, -7)
FORCED(long_long, long long, int64_t, int, INT64_MIN + 5, INT64_MIN + 5)
FORCED(unsigned_long_long, unsigned long long, uint64_t, int, -1, UINT64_MAX)
FORCED(enumeration, enum colour, int64_t, int, 200, BLUE)
FORCED(float, float, double, float, 1.5f, 1.5)
FORCED(double, double, double, double, -0x1.123456789abcdp100, -0x1.123456789abcdp100)
FORCED(pointer, char *, void *, ref, far_value(), far_value())
FORCED(word, word, uintptr_t, int, 85, 85)
FORCED(word_from_reference, word, void *, ref, far_value(), far_value())
#ifdef __SIZEOF_INT128__
FORCED(int128, __int128, __int128, int, -3, -3)
#endif

MISMATCH(int, double, 1.0)
MISMATCH(long, ref, far_value())
MISMATCH(int, void)
MISMATCH(float, double, 1.0)
MISMATCH(double, float, 1.0f)
MISMATCH(double, int, 1)
MISMATCH(pointer, int, 1)
