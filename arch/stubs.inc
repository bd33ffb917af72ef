/* SPDX-License-Identifier: MIT */
/* The stubs of every target. The including file defines two macros:

     stub NAME, TARGET                       saves every register, and calls that C function
     light_stub NAME, QUEUE, FULL, IS_CARD   dirties a card if it is one, and does step 6 for the queue
                                             at that offset. For step 7 it jumps to the stub FULL

   Emitted code loads a stub's address from an exported word. A call by name could go through a lazy
   PLT entry, which destroys registers and, on i386, needs one. */

	.file "libg1wb"

	.macro export word, kind, arguments:vararg
	.text
	.p2align 4
	.type \word\()_code, %function
	\kind \word\()_code, \arguments
	.size \word\()_code, . - \word\()_code

	.section .data.rel.ro, "aw"
	.balign __SIZEOF_POINTER__
	.globl \word
	.type \word, %object
\word:	.dc.a \word\()_code
	.size \word, __SIZEOF_POINTER__
	.endm

#define G1WB_FUNCTION(result, name, parameters)
#define G1WB_CALLS_BACK(result, name, parameters)
#define G1WB_STUB(function, target) export function##_stub, stub, target; .hidden target
#define G1WB_SHARED_WORD(name)
#define G1WB_VARIABLE(type, name)
#define G1WB_THREAD_VARIABLE(type, name)
#include "../runtime/abi/entry-points.def"

/* The queues are at words 0 and 3, as abi.h says. */
	export g1wb_log_card_stub, light_stub, 0, g1_wb_post_stub_code, 1
	export g1wb_log_value_stub, light_stub, (3 * __SIZEOF_POINTER__), g1_wb_pre_stub_code, 0

	.section .note.GNU-stack, "", %progbits
