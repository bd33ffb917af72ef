/* SPDX-License-Identifier: MIT */
/* The record as version 0.1.0 wrote it. Never change this file. */
	.file	"old.c"
	.text
	.ifndef .Lg1wb_unit_3455675971
	.set .Lg1wb_unit_3455675971, 1
	.pushsection .note.g1wb, "a", %note
	.balign 4
	.long 5, 110, 1
	.asciz "g1wb"
	.balign 4
	.asciz "barrier=g1 region-size=1048576 card-size=128 region-filter=on satb=off heap-check=on tag=annotated unit=old.c"
	.balign 4
	.popsection
	.endif
	.ifndef .Lg1wb_barrier_g1
	.set .Lg1wb_barrier_g1, 1
	.pushsection .g1wb_barrier_g1, "G", %progbits, g1wb_barrier_g1, comdat
	.globl g1wb_objects_disagree_on_barrier
	.hidden g1wb_objects_disagree_on_barrier
g1wb_objects_disagree_on_barrier:
	.byte 0
	.popsection
	.endif
	.ifndef .Lg1wb_region_size_1048576
	.set .Lg1wb_region_size_1048576, 1
	.pushsection .g1wb_region_size_1048576, "G", %progbits, g1wb_region_size_1048576, comdat
	.globl g1wb_objects_disagree_on_region_size
	.hidden g1wb_objects_disagree_on_region_size
g1wb_objects_disagree_on_region_size:
	.byte 0
	.popsection
	.endif
	.ifndef .Lg1wb_card_size_128
	.set .Lg1wb_card_size_128, 1
	.pushsection .g1wb_card_size_128, "G", %progbits, g1wb_card_size_128, comdat
	.globl g1wb_objects_disagree_on_card_size
	.hidden g1wb_objects_disagree_on_card_size
g1wb_objects_disagree_on_card_size:
	.byte 0
	.popsection
	.endif
	.ifndef .Lg1wb_region_filter_on
	.set .Lg1wb_region_filter_on, 1
	.pushsection .g1wb_region_filter_on, "G", %progbits, g1wb_region_filter_on, comdat
	.globl g1wb_objects_disagree_on_region_filter
	.hidden g1wb_objects_disagree_on_region_filter
g1wb_objects_disagree_on_region_filter:
	.byte 0
	.popsection
	.endif
	.ifndef .Lg1wb_satb_off
	.set .Lg1wb_satb_off, 1
	.pushsection .g1wb_satb_off, "G", %progbits, g1wb_satb_off, comdat
	.globl g1wb_objects_disagree_on_satb
	.hidden g1wb_objects_disagree_on_satb
g1wb_objects_disagree_on_satb:
	.byte 0
	.popsection
	.endif
	.section	.note.GNU-stack,"",%progbits
