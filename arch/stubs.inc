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

	exported_stub g1_wb_post_stub, g1wb_post_from_stub
	exported_stub g1_wb_pre_stub, g1wb_pre_from_stub
	exported_stub g1wb_post_slot_stub, g1wb_post_slot_from_stub
	exported_stub g1wb_pre_slot_stub, g1wb_pre_slot_from_stub

	.section .note.GNU-stack, "", %progbits
