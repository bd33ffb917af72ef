/* SPDX-License-Identifier: MIT */
/* The barrier of gc=, with a pause between any two of its instructions, and a marker beside it. Two
   old objects have a slot each, and share a card with one that has only bytes. One thread moves two
   objects between the slots and its register, and the other writes bytes that look like addresses.
   Each pause chooses whether the next one traces, and may begin or end marking.

   -DNO_CARDS_IN_HAND: a pause does not dirty the object whose barrier it has interrupted.
   -DNO_SHEETS_IN_HAND: nor note the sheet of one that has only bytes.
   -DNO_PENDING: a young collection cleans the card while marking goes on.
   -DYOUNG_WHILE_MARKING: barriers watch only young values during marking. */

#define NONE 0
#define OBJECTS 2

mtype = { FREE, YOUNG, OLD, DIRTY, PENDING, CLEAN, NO_VALUES, YOUNG_VALUES, ALL_VALUES };

mtype age[OBJECTS + 1] = FREE;
bool marked[OBJECTS + 1];
byte slot[2], value;
bool scanned[2];
mtype card = CLEAN, watched = YOUNG_VALUES;
bool sheet, pending_sheet;
bool is_marking, will_trace = true, is_in_step;
bool has_slot_in_hand, has_bytes_in_hand;

inline barrier(is_watched) {
  if
  :: watched != NO_VALUES ->
     if
     :: card != DIRTY ->
        if
        :: is_watched -> card = DIRTY; sheet = true
        :: else
        fi
     :: else
     fi
  :: else
  fi
}

inline store(i) {
  atomic { has_slot_in_hand = true; slot[i] = value; value = NONE }
  barrier(watched == ALL_VALUES || age[slot[i]] == YOUNG);
  has_slot_in_hand = false
}

active proctype mover() {
  do
  :: atomic { age[1] == FREE -> age[1] = YOUNG; value = 1 }
  :: atomic { age[2] == FREE -> age[2] = YOUNG; value = 2 }
  :: atomic { value = slot[0]; slot[0] = NONE }
  :: atomic { value = slot[1]; slot[1] = NONE }
  :: store(0)
  :: store(1)
  od
}

active proctype writer() {
  do
  :: has_bytes_in_hand = true; barrier(true); has_bytes_in_hand = false
  od
}

inline scan(i) {
  marked[slot[i]] = marked[slot[i]] || age[slot[i]] == OLD
}

/* A pause waits for a step's end. */
active proctype marker() {
  do
  :: atomic { is_marking -> is_in_step = true }
     if
     :: scanned[0] = true; scan(0)
     :: scanned[1] = true; scan(1)
     :: pending_sheet ->
        pending_sheet = false;
        if
        :: atomic { card == PENDING -> card = CLEAN } scan(0); scan(1)
        :: card != PENDING
        fi
     fi;
     is_in_step = false
  od
}

inline set_free(object) {
  assert(value != object && slot[0] != object && slot[1] != object);
  age[object] = FREE
}

inline collect_young(object) {
  if
  :: age[object] != YOUNG
  :: age[object] == YOUNG ->
     if
     :: !will_trace || value == object ||
        (sheet && card == DIRTY && (slot[0] == object || slot[1] == object)) -> age[object] = OLD
     :: else -> set_free(object)
     fi
  fi
}

inline sweep(object) {
  if
  :: age[object] == OLD && !marked[object] -> set_free(object)
  :: else
  fi;
  marked[object] = false
}

inline finish_marking() {
  marked[value] = age[value] == OLD;
  if
  :: !scanned[0] || (pending_sheet && card == PENDING) -> scan(0)
  :: else
  fi;
  if
  :: !scanned[1] || (pending_sheet && card == PENDING) -> scan(1)
  :: else
  fi;
  card = (card == PENDING -> CLEAN : card);
  sweep(1); sweep(2);
  is_marking = false; pending_sheet = false; scanned[0] = false; scanned[1] = false
}

active proctype pause() {
  do
  :: atomic { !is_in_step ->
#ifndef NO_CARDS_IN_HAND
       card = (has_slot_in_hand -> DIRTY : card);
#endif
       sheet = sheet || has_slot_in_hand;
#ifndef NO_SHEETS_IN_HAND
       sheet = sheet || has_bytes_in_hand;
#endif
       collect_young(1); collect_young(2);
       if
#ifndef NO_PENDING
       :: sheet && card == DIRTY && is_marking -> card = PENDING; pending_sheet = true
       :: sheet && card == DIRTY && !is_marking -> card = CLEAN
#else
       :: sheet && card == DIRTY -> card = CLEAN
#endif
       :: else
       fi;
       sheet = false;
       if
       :: is_marking -> finish_marking()
       :: !is_marking -> is_marking = true
       :: true
       fi;
       if
       :: will_trace = true
       :: will_trace = false
       fi;
#ifdef YOUNG_WHILE_MARKING
       watched = (is_marking || will_trace -> YOUNG_VALUES : NO_VALUES)
#else
       watched = (is_marking -> ALL_VALUES : (will_trace -> YOUNG_VALUES : NO_VALUES))
#endif
     }
  od
}
