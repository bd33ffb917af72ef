/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Carries `keep-alive=` to the link-time optimiser, which gets no plugin arguments. */
#ifndef G1WB_KEEP_SETTING_H
#define G1WB_KEEP_SETTING_H

#include "base/arguments.h"

namespace g1wb {

keep_alive_choice keep_alive_setting(tree function);

/* Under -flto: puts the setting on each function, and makes a link without the plugin an error. */
void record_keep_alive();

/* At link time: gives every function the strictest setting, since any may be inlined into it. */
void spread_keep_alive();

/* Before any other assembler text. Defines the symbol that record_keep_alive's `.ifndef` tests. */
void note_plugin_in_assembly();

} // namespace g1wb

#endif
