/* SPDX-License-Identifier: MIT */
/* The stubs of every target. The including file defines the macro `stub NAME, TARGET`.

   Emitted code loads a stub's address from an exported word. A call by name could go through a lazy
   PLT entry, which destroys registers and, on i386, needs one. */

	.file "libg1wb"

	.macro exported_stub word, target
	.text
	.p2align 4
	.type \word\()_code, %function
	stub \word\()_code, \target
	.size \word\()_code, . - \word\()_code
	.hidden \target

	.section .data.rel.ro, "aw"
	.balign __SIZEOF_POINTER__
	.globl \word
	.type \word, %object
\word:	.dc.a \word\()_code
	.size \word, __SIZEOF_POINTER__
	.endm

#define G1WB_FUNCTION(result, name, parameters)
#define G1WB_CALLS_BACK(result, name, parameters)
#define G1WB_STUB(function, target) exported_stub function##_stub, target
#define G1WB_SHARED_WORD(name)
#define G1WB_VARIABLE(type, name)
#define G1WB_THREAD_VARIABLE(type, name)
#include "../runtime/entry-points.def"

	.section .note.GNU-stack, "", %progbits
