/* SPDX-License-Identifier: MIT */
/* Every register survives the slow path, whatever that does. NOLINT-FILE: GCC's register names. */
// REQUIRES: cunit, stubs
// RUN: %each(-O0 -O2 "-O2 -fPIC" "-O2 %arg-slow-path=call" "-O2 %arg-tune=fast") %execute $flag -static -Wl,--wrap=g1_wb_post,--wrap=malloc -lm
// RUN: %control -static -Wl,--wrap=g1_wb_post,--wrap=malloc -lm
#include "harness.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

typedef void *G1WB_REF ref;

static volatile int slow_calls;

void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size) {
  errno = ENOMEM;
  return __real_malloc(size);
}

#if defined __x86_64__ || defined __i386__
__attribute__((target("avx"))) static void destroy_avx(void) {
  __asm__ volatile("vzeroall" : : : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
}
#endif

/* Destroys what the ABI lets a function destroy. */
OPAQUE static void destroy_registers(void) {
#ifdef __sparc__
  __asm__ volatile(".irp r, g1, g4, g5, o0, o1, o2, o3, o4, o5\n mov -1, %%\\r\n .endr\n"
                   "wr %%g0, -1, %%y\n"
                   ".irp f, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,"
                   "32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62\n ldd [%0], %%f\\f\n .endr\n"
                   "fcmpd %%f0, %%f0"
                   :
                   : "r"(&(const double){-1})
                   : "g1", "g4", "o0", "o1", "o2", "o3", "o4", "o5", "memory");
#else
  if (__builtin_cpu_supports("avx"))
    destroy_avx();
  __asm__ volatile(".rept 8\n fldz\n .endr\n .rept 8\n fstp %st(0)\n .endr\n"
#ifdef __x86_64__
                   ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n mov $-1, %\\r\n .endr"
#else
                   ".irp r, eax, ecx, edx\n mov $-1, %\\r\n .endr"
#endif
  );
#endif
}

void __real_g1_wb_post(uint8_t *card, struct g1wb_thread *thread);
void __wrap_g1_wb_post(uint8_t *card, struct g1wb_thread *thread) {
  slow_calls++;
  __real_g1_wb_post(card, thread);
  destroy_registers();
}

/* Sixteen values are loaded before the store and used after it: more than there are registers for,
   so GCC fills those and then the red zone. */
#define EACH(f)                                                                                    \
  f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define LOAD(i) typeof(*to) v##i = from[i];
#define SAVE(i) ((volatile typeof(*to) *)to)[i] = v##i;

#define SURVIVES(name, type, attributes, supported)                                                \
  attributes OPAQUE static void carry_##name(type *to, volatile type *from, ref *slot, void *v) {  \
    EACH(LOAD)                                                                                     \
    *(volatile ref *)slot = v;                                                                     \
    EACH(SAVE)                                                                                     \
  }                                                                                                \
  attributes static void check_##name(void) {                                                      \
    static type from[16], to[16];                                                                  \
    for (int i = 0; i < 16; i++)                                                                   \
      from[i] += (short)(-1234 * (i + 1));                                                         \
    carry_##name(to, from, at(1, 0), far_value());                                                 \
    CU_ASSERT(memcmp(to, from, sizeof to) == 0);                                                   \
  }                                                                                                \
  TEST(name) {                                                                                     \
    slow_calls = 0;                                                                                \
    (supported) ? check_##name() : check_integers();                                               \
    CU_ASSERT_EQUAL(slow_calls, 1);                                                                \
    g1wb_set_old(at(1, 0), g1wb_region_size()); /* and again, with room in the queue */            \
    (supported) ? check_##name() : check_integers();                                               \
    CU_ASSERT_EQUAL(slow_calls, 1);                                                                \
    EXPECT_LOGGED(at(1, 0));                                                                       \
  }

SURVIVES(integers, long, , true)
SURVIVES(wide_integers, long long, , true)
SURVIVES(floats, float, , true)
SURVIVES(doubles, double, , true)
SURVIVES(long_doubles, long double, , true)

#ifndef __sparc__
typedef int sse __attribute__((vector_size(16)));
typedef float avx __attribute__((vector_size(32)));
typedef int avx512 __attribute__((vector_size(64)));
SURVIVES(sse_vectors, sse, __attribute__((target("sse2"))), true)
SURVIVES(avx_vectors, avx, __attribute__((target("avx"))), __builtin_cpu_supports("avx"))
SURVIVES(avx512_vectors, avx512, __attribute__((target("avx512f"))),
         __builtin_cpu_supports("avx512f"))
#endif

OPAQUE static void store(ref *slot, void *v) {
  *slot = v;
}

TEST(errno_and_rounding) {
  fesetround(FE_UPWARD);
  errno = EDOM;
  store(at(1, 0), far_value());
  CU_ASSERT_EQUAL(errno, EDOM);
  CU_ASSERT_EQUAL(fegetround(), FE_UPWARD);
  fesetround(FE_TONEAREST);
  EXPECT_LOGGED(at(1, 0));
}
