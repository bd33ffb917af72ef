/* SPDX-License-Identifier: MIT */
/* What emitted code knows of the runtime. The plugin and the runtime both include this file, so
   offsets are in target words. The build defines G1WB_RELEASE, such as "0.3", and
   G1WB_RELEASE_SYMBOL, the name that only this release's runtime has. */
#ifndef G1WB_ABI_H
#define G1WB_ABI_H

enum { G1WB_CARD_DIRTY = 0, G1WB_CARD_CLEAN = 0xff };
enum { G1WB_DEFAULT_REGION_SIZE = 1 << 20, G1WB_DEFAULT_CARD_SIZE = 512 };

/* The words of g1wb_card_table. */
enum {
  G1WB_TABLE_HEAP_BEGIN,
  G1WB_TABLE_HEAP_SIZE,
  G1WB_TABLE_CARDS,        /* indexed by (slot - heap) >> card shift */
  G1WB_TABLE_BIASED_CARDS, /* indexed by slot >> card shift */
  G1WB_TABLE_SHEETS,       /* indexed by a card's address >> (sheet shift - card shift) */
  G1WB_TABLE_WATCHED,      /* indexed by the zone of a value */
  G1WB_TABLE_WORDS
};

/* Under gc=, a barrier dirties a card only for a value whose *zone* is watched. Addresses share
   the zones in turn, whatever their tags. It then sets the byte of the card's *sheet*, so that a
   pause need not read every card. The collector switches barriers off by a heap size of 0. */
enum { G1WB_ZONE_SHIFT = 18, G1WB_ZONES = 1 << 16, G1WB_SHEET_SHIFT = 12 };

/* The words of a queue. */
enum { G1WB_QUEUE_INDEX, G1WB_QUEUE_ENTRIES, G1WB_QUEUE_BUFFER, G1WB_QUEUE_WORDS };

/* The words of the record that g1wb_current_thread points to. */
enum {
  G1WB_THREAD_CARD_QUEUE = 0,
  G1WB_THREAD_SATB_QUEUE = G1WB_QUEUE_WORDS,
  G1WB_THREAD_RETURN_PENDING = 2 * G1WB_QUEUE_WORDS
};

/* The kinds of forced value, as bits: a check passes the set that its function accepts. */
enum {
  G1WB_RETURN_VOID = 1,
  G1WB_RETURN_INT = 2,
  G1WB_RETURN_FLOAT = 4,
  G1WB_RETURN_DOUBLE = 8,
  G1WB_RETURN_REF = 16
};

/* The words of stack that emitted code sets aside for the state of a sort. */
enum { G1WB_SORT_STATE_WORDS = 256 };

/* Each instrumented unit has an ELF note with this owner. Its type is the format's version, and
   its text is "key=value" words; "unit=" comes last and runs to the end. */
#define G1WB_NOTE_OWNER "g1wb"
enum { G1WB_NOTE_FORMAT = 1 };

/* Under tag=bytes it has a second note. That is a row of strings, each a kind and then a name. */
#define G1WB_NAMES_OWNER "g1wb-names"
enum { G1WB_NAMES_FORMAT = 1 };
enum {
  G1WB_NAME_DEFINED = 'D',
  G1WB_NAME_WEAK = 'W',           /* it is defined, but another unit may replace it */
  G1WB_NAME_USED = 'U',           /* code that no system header declares */
  G1WB_NAME_CONSTRUCTOR = 'C',    /* with no priority */
  G1WB_NAME_LENT_ALLOCATOR = 'A', /* a library is given this function */
  G1WB_NAME_UNSEEN_WRITER = 'S'   /* a system's function whose writes get no barrier */
};

/* For each weak function that such a unit defines or uses, this section has three pointers: to its
   name, to the function that the link chose, and to the unit's own one or null. */
#define G1WB_WEAK_SECTION "g1wb_weak"

/* The words that a shared object's unit lends to the runtime's list of loaded units. */
enum { G1WB_UNIT_WORDS = 2 };

/* Units that differ in one of these cannot share a heap. */
#define G1WB_SHARED_SETTINGS "barrier", "region-size", "card-size", "region-filter", "satb", "gc"

/* The bits of g1wb_unit_traits. */
enum {
  G1WB_TRAIT_KEEPS_OBJECTS = 1,  /* gc= or satb=on, which both bring keep-alive */
  G1WB_TRAIT_STOPS_ANYWHERE = 2, /* gc= with its own barrier, which a signal may interrupt */
  G1WB_TRAIT_PLAIN = 4,          /* gc=plain */
  G1WB_TRAIT_FILTERS = 8         /* some unit's barrier has the region filter */
};

/* A layout is a text with one of these for each word, which a count may precede: "2x3-". The words
   after G1WB_WORD_REPEAT, or all if there is none, repeat to the end of the object. */
enum {
  G1WB_WORD_DATA = '-',
  G1WB_WORD_EXACT = 'x',
  G1WB_WORD_AMBIGUOUS = 'a',
  G1WB_WORD_MISALIGNED = 'm', /* alone: an ambiguous word may begin at any byte */
  G1WB_WORD_REPEAT = '|'
};

/* The text for a plain or a traced object begins with one of these. */
enum { G1WB_TEXT_PLAIN = 'p', G1WB_TEXT_TRACED = 't' };

/* Beside a text go its *names*, in lines: the type or the variable; the size of what repeats, or 0;
   and for each member where it begins and ends, with 0 for no end. So "struct list\n0\n0 8 next\n8
   0 items[]\n". */

/* The numbers of the layouts that have no type. */
enum { G1WB_LAYOUT_PLAIN, G1WB_LAYOUT_TRACED, G1WB_LAYOUT_SLOTS, G1WB_LAYOUT_BYTES };

/* The words of an entry in the table that a unit gives libg1wb-gc. */
enum {
  G1WB_ENTRY_TEXT,
  G1WB_ENTRY_NAMES,
  G1WB_ENTRY_LAYOUT,
  G1WB_ENTRY_VARIABLE,
  G1WB_ENTRY_SIZE,
  G1WB_ENTRY_WORDS
};

/* What a function may do with libg1wb-gc's heap, by itself or in the functions that it calls. */
#define G1WB_USES_WORDS 1      /* any function of a unit with gc= */
#define G1WB_USES_SLOTS 2      /* or it calls the collector */
#define G1WB_USES_ATTACHING 4  /* it attaches or detaches its thread */
#define G1WB_USES_RESULTS 8    /* it gets pointers from functions of other units */
#define G1WB_USES_NUMBERS 16   /* gc=plain, where an integer may be a reference */
#define G1WB_GIVES_POINTERS 32 /* to its caller; this one is only of the function itself */

#endif
