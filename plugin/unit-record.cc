/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "unit-record.h"

#include "../runtime/abi.h"
#include "annotations.h"
#include "arguments.h"

namespace g1wb {

namespace {

const char *const shared_settings[] = {G1WB_SHARED_SETTINGS};

std::string record;

/* Under LTO the text of several units ends up in one assembler file. */
std::string once(const std::string &name, const std::string &section, const std::string &body) {
  std::string guard = ".L" + name;
  return "\t.ifndef " + guard + "\n\t.set " + guard + ", 1\n\t.pushsection " + section + "\n" +
         body + "\t.popsection\n\t.endif\n";
}

std::string settings_note() {
  std::string text;
  for (const char *key : shared_settings)
    text += key + ("=" + option_value(key)) + " ";
  for (const char *key : {"heap-check", "tag"})
    text += key + ("=" + option_value(key)) + " ";
  text += std::string("unit=") + lbasename(main_input_filename);

  /* As octal escapes, a file name cannot be taken for assembly. */
  std::string quoted;
  for (unsigned char byte : text) {
    char escape[sizeof "\\000"];
    snprintf(escape, sizeof escape, ISALNUM(byte) || strchr(" =-._", byte) ? "%c" : "\\%03o", byte);
    quoted += escape;
  }
  return once("g1wb_unit_" + std::to_string(crc32_string(0, text.c_str())),
              ".note.g1wb, \"a\", %note",
              "\t.balign 4\n\t.long " + std::to_string(sizeof G1WB_NOTE_OWNER) + ", " +
                  std::to_string(text.size() + 1) + ", " + std::to_string(G1WB_NOTE_FORMAT) +
                  "\n\t.asciz \"" G1WB_NOTE_OWNER "\"\n\t.balign 4\n\t.asciz \"" + quoted +
                  "\"\n\t.balign 4\n");
}

/* The linker keeps one group for each value of a setting. Two values define the symbol twice, and
   its name is the explanation. */
std::string link_guard(const char *key) {
  std::string setting = key;
  std::replace(setting.begin(), setting.end(), '-', '_');
  std::string group = "g1wb_" + setting + "_" + option_value(key);
  std::string symbol = "g1wb_objects_disagree_on_" + setting;
  return once(group, "." + group + ", \"G\", %progbits, " + group + ", comdat",
              "\t.globl " + symbol + "\n\t.hidden " + symbol + "\n" + symbol + ":\n\t.byte 0\n");
}

/* g1wb_init cannot see a library that is loaded after it, so that checks itself. */
std::string load_time_check() {
  return once("g1wb_load_check", ".init_array, \"awG\", %init_array, g1wb_load_check, comdat",
              "\t.balign " + std::to_string(word_size()) +
                  "\n\t.dc.a g1wb_check_loaded_settings\n");
}

bool unit_creates_the_heap() {
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (strcmp(name_of(node->decl), "g1wb_init") == 0)
      return true;
  return false;
}

} // namespace

void prepare_unit_record() {
  /* A unit that has nothing to do with g1wb compiles to the same bytes as without the plugin. */
  if (in_lto_p || !(unit_has_references() || unit_creates_the_heap()))
    return;
  record = settings_note();
  for (const char *key : shared_settings)
    record += link_guard(key);
  if (flag_shlib && barrier_uses_cards())
    record += load_time_check();
  if (flag_generate_lto)
    symtab->finalize_toplevel_asm(build_string(record.size(), record.c_str()));
}

/* An LTO object gets the record directly too, for g1wb-audit; the linker uses only the copy. */
void write_unit_record() {
  if (asm_out_file)
    fputs(record.c_str(), asm_out_file);
}

} // namespace g1wb
