/* SPDX-License-Identifier: MIT */
/* The emitted steps, in objdump's words. With heap-check=off nothing stands between them. */
// REQUIRES: stubs
// RUN: %cc -O2 -fno-pie -c %s -o %t.o %arg-heap-check=off && %objdump %t.o > %t.off
// RUN: %cc -O2 -fno-pie -c %s -o %t.o && %objdump %t.o > %t.on
// RUN: grep -v R_ %t.off | FileCheck %s --check-prefixes=%family,%family-OFF
// RUN: grep -v R_ %t.on | FileCheck %s --check-prefixes=%family,%family-ON
// RUN: %each(on off) grep g1_wb_post_stub %t.$flag && ! grep -wE 'push|save|lock|[lms]fence|xchg +%.*\(|membar' %t.$flag
// RUN: %cc -O2 -fno-pie -c %s -o %t.o %arg-barrier=none && %objdump %t.o | not FileCheck %s --check-prefix=%family
#include <g1wb.h>

struct node {
  struct node *G1WB_REF next;
};

void set_next(struct node *n, struct node *v) {
  n->next = v;
}

// Step 1, then 2.
// x86:           xor
// x86:           shr $0x14,
// x86-NEXT:      je
// x86-NEXT:      test [[VALUE:%[a-z]+]],[[VALUE]]
// x86-NEXT:      je
// Step 3.
// x86-ON-NEXT:   sub 0x0
// x86-ON-NEXT:   cmp 0x
// x86-ON-NEXT:   jae
// Step 4.
// x86-NEXT:      shr $0x9,[[CARD:%[a-z]+]]
// x86-NEXT:      add 0x{{.*}},[[CARD]]
// x86-OFF-NEXT:  cmpb $0x0,([[CARD]])
// x86-ON-NEXT:   cmpb $0x0,([[CARD]])
// x86-NEXT:      jne
// x86-NEXT:      ret
// Step 5, then 6.
// x86:           movb $0x0,([[CARD]])
// x86-NEXT:      mov %{{[fg]}}s:({{.*}}),[[THREAD:%[a-z]+]]
// x86-NEXT:      mov ([[THREAD]]),[[INDEX:%[a-z]+]]
// x86-NEXT:      test [[INDEX]],[[INDEX]]
// x86-NEXT:      je
// x86-NEXT:      sub $0x{{[48]}},[[INDEX]]
// x86-NEXT:      mov [[INDEX]],([[THREAD]])
// x86-NEXT:      add 0x{{[48]}}([[THREAD]]),[[INDEX]]
// x86-NEXT:      mov [[CARD]],([[INDEX]])
// x86-NEXT:      ret
// Step 7.
// x86:           call *{{.*}}0x0

// Step 1, then 2.
// sparc:          xor %o0, %o1, [[BITS:%..]]
// sparc-NEXT:     srl{{x?}} [[BITS]], 0x14,
// sparc:          {{brz|be}}
// sparc:          {{brz.* %o1,|cmp %o1, 0}}
// Step 3.
// sparc-OFF-NOT:  {{sub|bcc}}
// sparc-ON:       sub %o0,
// sparc-ON:       cmp
// sparc-ON-NEXT:  bcc
// Step 4.
// sparc:          srl{{x?}} %{{..}}, 9,
// sparc:          ldub [ [[CARD:.*]] ],
// sparc-NEXT:     cmp %{{..}}, 0
// sparc-NEXT:     {{be|bne}}
// Step 5, then 6.
// sparc:          clrb [ [[CARD]] ]
// sparc:          ld{{x?}} [ %g7 + %{{..}} ], [[THREAD:%..]]
// sparc-NEXT:     ld{{x?}} [ [[THREAD]] ], [[INDEX:%..]]
// sparc:          add [[INDEX]], -{{[48]}}, [[LOWERED:%..]]
// sparc:          st{{x?}} [[LOWERED]], [ [[THREAD]] ]
// sparc:          st{{x?}} %{{..}}, [ %{{..}} + %{{..}} ]
// Step 7.
// sparc:          jmpl %{{..}}, %g1
