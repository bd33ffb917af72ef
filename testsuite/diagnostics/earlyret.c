/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: wrong on purpose. */
// RUN: not %cc -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=error:
#include <g1wb.h>

/* clang-format off */
struct pair { int a, b; };
G1WB_EARLYRET void cancels(void (*f)(void *)) { pthread_cleanup_push(f, 0); pthread_cleanup_pop(1); } // CHECK: :[[@LINE]]:{{.*}} error: {{.*}} it uses 'pthread_cleanup_push'
G1WB_EARLYRET _Noreturn void never(void) { for (;;); } // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'never' cannot be forced to return: it is noreturn
G1WB_EARLYRET struct pair two(void) { return (struct pair){0}; } // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'two' cannot be forced to return: no request call has a value of its return type
G1WB_EARLYRET _Complex float both(void) { return 0; } // CHECK: :[[@LINE]]:{{.*}} error: {{.*}} no request call
G1WB_EARLYRET long double wide(void) { return 0; } // CHECK: :[[@LINE]]:{{.*}} error: {{.*}} no request call
G1WB_EARLYRET __attribute__((const)) int same(void) { return 0; } // CHECK: :[[@LINE]]:{{.*}} error: {{.*}} it is const or pure
G1WB_EARLYRET struct pair only_declared(void); // CHECK: :[[@LINE]]:{{.*}} error: {{.*}} no request call
