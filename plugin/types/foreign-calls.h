/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a function that may have been built without the plugin does with the addresses that it is
   given. library-calls.h has the few whose writes are known to the byte. */
#ifndef G1WB_TYPES_FOREIGN_CALLS_H
#define G1WB_TYPES_FOREIGN_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether DECL is declared in a system header, or in one of a package such as
   /usr/include/glib-2.0/glib.h, which -I does not make a system header. */
bool is_of_system(const_tree decl);

enum address_use {
  NEVER_WRITES,   /* no reference, at least: free, pthread_mutex_lock */
  WRITES_AT_ONCE, /* before it returns, and it calls nothing back: strtol */
  MAY_WRITE_LATER /* open_memstream, and any function that is not known */
};

/* For a CALLEE with no body in this unit. */
address_use use_of_addresses(tree callee);

/* getopt sorts its `char *const argv[]`. */
bool writes_in_spite_of_const(tree callee, int index);

/* Whether FUNCTION writes through addresses that are not its arguments, as vsscanf does. */
bool writes_unseen(tree function);

/* A call through a pointer gets no barriers for a FUNCTION such as `read` or `strtol`. */
bool writes_unseen_if_called_by_pointer(tree function);

/* A FILE, which a program never has in its own objects. */
bool is_stream(tree type);

/* Whether the arguments of its `...` are only read, as those of printf are. */
bool prints_its_arguments(tree function_type);

/* `visit((void **)&n->next, data)` in a trace function: the collector's store needs no barrier. */
bool is_collectors_visitor(tree function_type);

} // namespace g1wb

#endif
