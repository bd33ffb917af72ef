/* SPDX-License-Identifier: MIT */
/* Calls a C function with the word in %rax or %eax, and changes no register but the flags.
   asm-recipes.cc has the other half of this convention. */

/* Adds the property note, without which the linker strips CET from the whole program. */
#include <cet.h>

#ifdef __x86_64__
#define WORD 8
#define RED_ZONE 128
#define SP %rsp
#define BP %rbp
#define AX %rax
#define CX %rcx
#define DX %rdx
#define SCRATCH rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
#define SCRATCH_COUNT 9
#define RETURN_ADDRESS %rip
#else
#define WORD 4
#define RED_ZONE 0
#define SP %esp
#define BP %ebp
#define AX %eax
#define CX %ecx
#define DX %edx
#define SCRATCH eax, ecx, edx
#define SCRATCH_COUNT 3
#define RETURN_ADDRESS %eip
#endif

/* The frame, below the saved frame pointer. */
#define ARGUMENT (-WORD)
#define COMPONENTS (-(SCRATCH_COUNT + 1) * WORD)

#define XSAVE_HEADER 512

	.macro begin_stub name
\name:
	.cfi_startproc
	/* The caller stepped over its red zone without telling its own unwind information. */
	.cfi_def_cfa_offset RED_ZONE + WORD
	.cfi_offset RETURN_ADDRESS, -(RED_ZONE + WORD)
	_CET_ENDBR
	.endm

	.macro stub name, target
	begin_stub \name
	push BP
	.cfi_adjust_cfa_offset WORD
	.cfi_rel_offset BP, 0
	mov SP, BP
	.cfi_def_cfa_register BP
	.set .Lplace, 0
	.irp register, SCRATCH
	push %\register
	.set .Lplace, .Lplace - WORD
	.cfi_rel_offset %\register, .Lplace
	.endr

	sub $WORD, SP
	and $-16, SP
	call g1wb_x86_state_size
	sub AX, SP
	and $-64, SP
	call g1wb_x86_state_components
	mov %eax, COMPONENTS(BP)
	test %eax, %eax
	jz 1f
	xor %edx, %edx
	.irp word, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60
	mov %edx, XSAVE_HEADER + \word(SP)
	.endr
	xsave (SP)
	jmp 2f
1:	fxsave (SP)
2:	emms /* C code expects an empty x87 stack */

#ifdef __x86_64__
	mov ARGUMENT(BP), %rdi
	call \target
#else
	sub $12, SP
	pushl ARGUMENT(BP)
	call \target
	add $16, SP
#endif

	mov COMPONENTS(BP), %eax
	test %eax, %eax
	jz 3f
	xor %edx, %edx
	xrstor (SP)
	jmp 4f
3:	fxrstor (SP)
4:	.set .Lplace, 0
	.irp register, SCRATCH
	.set .Lplace, .Lplace - WORD
	mov .Lplace(BP), %\register
	.cfi_restore %\register
	.endr
	leave
	.cfi_restore BP
	.cfi_def_cfa SP, RED_ZONE + WORD
	ret $RED_ZONE
	.cfi_endproc
	.endm

	.macro keep register
	push \register
	.cfi_adjust_cfa_offset WORD
	.cfi_rel_offset \register, 0
	.endm

	.macro give_back register
	pop \register
	.cfi_adjust_cfa_offset -WORD
	.cfi_restore \register
	.endm

	.macro light_stub name, queue, full, is_card
	begin_stub \name
	.if \is_card
	movb $0, (AX)
	.endif
	keep CX
	keep DX
#ifdef __x86_64__
	mov g1wb_current_thread@gottpoff(%rip), DX
	mov %fs:(DX), DX
#else
	call 1f
	.cfi_adjust_cfa_offset WORD
1:	pop DX
	.cfi_adjust_cfa_offset -WORD
	add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), DX
	mov g1wb_current_thread@gotntpoff(DX), DX
	mov %gs:(DX), DX
#endif
	mov \queue(DX), CX
	sub $WORD, CX
	jb 2f
	mov CX, \queue(DX)
	add \queue + WORD(DX), CX /* this leaves the carry clear */
	mov AX, (CX)
2:	give_back DX
	give_back CX
	jb \full
	ret $RED_ZONE
	.cfi_endproc
	.endm

	.hidden g1wb_x86_state_size, g1wb_x86_state_components

#include "../stubs.inc"
