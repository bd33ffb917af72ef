/* SPDX-License-Identifier: MIT */
/* Calls a C function with the word in %g5 and returns to %g1 + 8. It changes no register but those
   two and the integer condition codes. asm-recipes.cc has the other half of this convention.

   It takes no register window: a 32-bit process keeps the upper halves of only its global and out
   registers, and `save` would turn the caller's outs into ins. */

#ifdef __arch64__
#define BIAS 2047
#define CALL_AREA 176
#define LOW_WORD 0
#define WORD 8
#define LOAD ldx
#define STORE stx
#define TLS_LOAD %tie_ldx
#else
#define BIAS 0
#define CALL_AREA 96
#define LOW_WORD 4
#define WORD 4
#define LOAD ld
#define STORE st
#define TLS_LOAD %tie_ld
#endif

/* The frame, above the area that belongs to callees and to window spills. */
#define INTEGERS (BIAS + CALL_AREA)
#define Y (INTEGERS + 88)
#define GSR (INTEGERS + 96)
#define FSR (INTEGERS + 104)
#define FLOATS (INTEGERS + 112)
#define FRAME (CALL_AREA + 112 + 256)

#define SCRATCH l0, g2, g3, g4, o0, o1, o2, o3, o4, o5, o7
#define DOUBLES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, \
	32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62

#ifdef __arch64__
	.register %g2, #scratch
	.register %g3, #scratch
#endif

	.macro stub name, target
\name:
	.cfi_startproc
	/* %o7 may still hold the return address of a caller that is a leaf. */
	.cfi_return_column %g1
	add %sp, -FRAME, %sp
	.cfi_adjust_cfa_offset FRAME
	.set .Lplace, INTEGERS
	.irp register, SCRATCH
	stx %\register, [%sp + .Lplace]
	.cfi_rel_offset %\register, .Lplace + LOW_WORD
	.set .Lplace, .Lplace + 8
	.endr
	mov %g1, %l0 /* gdb finds a return address only in a register */
	.cfi_register %g1, %l0
	.irp number, DOUBLES
	std %f\number, [%sp + FLOATS + 4 * \number]
	.endr
	stx %fsr, [%sp + FSR]
	rd %y, %g1
	stx %g1, [%sp + Y]
	rd %gsr, %g1
	stx %g1, [%sp + GSR]

	call \target
	 mov %g5, %o0

	ldx [%sp + GSR], %g5
	wr %g5, 0, %gsr
	ldx [%sp + Y], %g5
	wr %g5, 0, %y
	ldx [%sp + FSR], %fsr
	.irp number, DOUBLES
	ldd [%sp + FLOATS + 4 * \number], %f\number
	.endr
	mov %l0, %g1
	.cfi_restore %g1
	.set .Lplace, INTEGERS
	.irp register, SCRATCH
	ldx [%sp + .Lplace], %\register
	.set .Lplace, .Lplace + 8
	.endr
	jmp %g1 + 8
	 add %sp, FRAME, %sp
	.cfi_endproc
	.endm

#define LIGHT_FRAME (CALL_AREA + 16)

	.macro light_stub name, queue, full, is_card
\name:
	.cfi_startproc
	.cfi_return_column %g1
	add %sp, -LIGHT_FRAME, %sp
	.cfi_adjust_cfa_offset LIGHT_FRAME
	stx %g2, [%sp + INTEGERS]
	stx %g3, [%sp + INTEGERS + 8]
	.if \is_card
	clrb [%g5]
	.endif
	rd %pc, %g2
	sethi %pc22(_GLOBAL_OFFSET_TABLE_ + 4), %g3
	add %g3, %pc10(_GLOBAL_OFFSET_TABLE_ + 8), %g3
	add %g2, %g3, %g2
	sethi %tie_hi22(g1wb_current_thread), %g3
	add %g3, %tie_lo10(g1wb_current_thread), %g3
	LOAD [%g2 + %g3], %g3, TLS_LOAD(g1wb_current_thread)
	LOAD [%g7 + %g3], %g2
	LOAD [%g2 + \queue], %g3
	subcc %g3, WORD, %g3 /* a queue has less than 4 GiB, so the low half decides */
	bcs 1f
	 nop
	STORE %g3, [%g2 + \queue]
	LOAD [%g2 + \queue + WORD], %g2
	STORE %g5, [%g2 + %g3]
1:	ldx [%sp + INTEGERS], %g2
	ldx [%sp + INTEGERS + 8], %g3
	bcs \full
	 add %sp, LIGHT_FRAME, %sp
	.cfi_adjust_cfa_offset -LIGHT_FRAME
	jmp %g1 + 8
	 nop
	.cfi_endproc
	.endm

#include "../stubs.inc"
