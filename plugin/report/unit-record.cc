/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the unit's settings as assembler text: a note, a named copy of it, and symbols that make
   the linker refuse objects whose settings disagree. */
#include "report/unit-record.h"

#include "base/arguments.h"
#include "base/externals.h"
#include "base/runtime-symbols.h"
#include "report/unit-names.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

const char *const shared_settings[] = {G1WB_SHARED_SETTINGS};

std::string record;

/* BODY in SECTION, unless the assembler has seen NAME before. Under LTO the text of several units
   ends up in one assembler file. */
std::string once(const std::string &name, const std::string &section, const std::string &body) {
  std::string guard = ".L" + name;
  return "\t.ifndef " + guard + "\n\t.set " + guard + ", 1\n\t.pushsection " + section + "\n" +
         body + "\t.popsection\n\t.endif\n";
}

std::string settings_text() {
  std::string text;
  for (const char *key : shared_settings)
    text += key + ("=" + option_value(key)) + " ";
  for (const char *key : {"heap-check", "tag", "tune"})
    text += key + ("=" + option_value(key)) + " ";
  return text + "release=" G1WB_RELEASE " unit=" + lbasename(main_input_filename);
}

/* Odd bytes become octal escapes, so that no file name can be taken for assembly. */
std::string string_directive(const std::string &text) {
  std::string quoted;
  for (unsigned char byte : text) {
    char escape[sizeof "\\000"];
    snprintf(escape, sizeof escape, ISALNUM(byte) || strchr(" =-._", byte) ? "%c" : "\\%03o", byte);
    quoted += escape;
  }
  return "\t.asciz \"" + quoted + "\"\n";
}

/* An ELF note, whose text is these STRINGS. */
std::string note(const std::string &owner, int format, const std::set<std::string> &strings) {
  std::string text;
  size_t size = 0;
  for (const std::string &entry : strings) {
    text += string_directive(entry);
    size += entry.size() + 1;
  }
  return "\t.balign 4\n\t.long " + std::to_string(owner.size() + 1) + ", " + std::to_string(size) +
         ", " + std::to_string(format) + "\n" + string_directive(owner) + "\t.balign 4\n" + text +
         "\t.balign 4\n";
}

std::string names_note(bool is_written) {
  return "\t.pushsection .note.g1wb_names, \"a\", %note\n" +
         note(G1WB_NAMES_OWNER, G1WB_NAMES_FORMAT, unit_names(is_written)) + "\t.popsection\n";
}

std::string as_symbol(std::string word) {
  std::replace_if(
      word.begin(), word.end(), [](char letter) { return !ISALNUM(letter); }, '_');
  return word;
}

/* The linker keeps one COMDAT group for each value of a setting, and each defines the same symbol.
   So two values give "multiple definition of `g1wb_objects_disagree_on_card_size'". */
std::string link_guard(const char *key, const std::string &value) {
  std::string group = "g1wb_" + as_symbol(key) + "_" + as_symbol(value);
  std::string symbol = "g1wb_objects_disagree_on_" + as_symbol(key);
  return once(group, "." + group + ", \"G\", %progbits, " + group + ", comdat",
              "\t.globl " + symbol + "\n\t.hidden " + symbol + "\n" + symbol + ":\n\t.byte 0\n");
}

/* A weak symbol for TEXT, of which the linker keeps one. */
std::string named_text(const std::string &name, const std::string &text) {
  return once(name, ".rodata." + name + ", \"aG\", %progbits, " + name + ", comdat",
              "\t.weak " + name + "\n\t.type " + name + ", %object\n" + name + ":\n" +
                  string_directive(text) + "\t.size " + name + ", . - " + name + "\n");
}

/* `if (function) function(arguments);`, since a program with hooks may be linked without the
   runtime. */
tree call_if_linked(const runtime_function &function, const std::vector<tree> &arguments) {
  tree call = function.call(arguments);
  SET_EXPR_LOCATION(call, UNKNOWN_LOCATION);
  return if_linked(function.decl(), call);
}

/* Whether the unit calls g1wb_init, or uses libg1wb-gc. */
bool unit_has_the_heap() {
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
    if (DECL_EXTERNAL(node->decl) &&
        (runtime::g1wb_init.is(node->decl) || has_prefix(name_of(node->decl), "g1wb_gc_")))
      return true;
  return false;
}

/* For g1wb-boehm, which must know whether all of a program was rebuilt. */
bool lists_names() {
  return references_come_in_pieces() && !options.gc;
}

/* It is called when the unit is loaded, and no other release's runtime has it. */
std::string release_check() {
  return once(G1WB_RELEASE_SYMBOL, ".init_array, \"aw\"",
              "\t.balign " + std::to_string(word_size()) + "\n\t.dc.a " G1WB_RELEASE_SYMBOL "\n");
}

} // namespace

void announce_types_with_roots(const std::vector<tree> &types) {
  for (tree type : types)
    if (TYPE_IDENTIFIER(type) && holds_roots(type) && chosen_barrier().uses_markers())
      record += named_text(roots_symbol(type), "");
}

void announce_when_loaded() {
  if (!flag_shlib || !unit_has_references())
    return;
  std::string text = settings_text();
  tree link = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("g1wb.unit"),
                         build_array_type_nelts(ptr_type_node, G1WB_UNIT_WORDS));
  TREE_STATIC(link) = TREE_ADDRESSABLE(link) = DECL_ARTIFICIAL(link) = DECL_IGNORED_P(link) = 1;
  varpool_node::finalize_decl(link);
  tree literal = build_string_literal(text.size() + 1, text.c_str());
  cgraph_build_static_cdtor(
      'I', call_if_linked(runtime::g1wb_unit_loaded, {build_fold_addr_expr(link), literal}),
      MAX_RESERVED_INIT_PRIORITY);
  cgraph_build_static_cdtor(
      'D', call_if_linked(runtime::g1wb_unit_unloaded, {build_fold_addr_expr(link)}),
      MAX_RESERVED_INIT_PRIORITY);
}

void prepare_unit_record() {
  /* A unit that has nothing to do with g1wb compiles to the same bytes as without the plugin. */
  if (in_lto_p || !(unit_has_references() || unit_has_the_heap()))
    return;
  std::string text = settings_text();
  record += once("g1wb_unit_" + std::to_string(crc32_string(0, text.c_str())),
                 ".note.g1wb, \"a\", %note", note(G1WB_NOTE_OWNER, G1WB_NOTE_FORMAT, {text}));
  /* Old objects have no release guard, and with hooks no runtime may be linked to refuse them. */
  for (const char *key : shared_settings)
    record += link_guard(key, option_value(key) == "hook" ? "hook_of_release_" G1WB_RELEASE
                                                          : option_value(key));
  record += link_guard("release", G1WB_RELEASE) + (unit_has_the_heap() ? release_check() : "");
  if (lists_names())
    collect_unit_names();
  if (lists_names() && flag_generate_lto)
    record += names_note(false);
  if (!flag_shlib) /* notes can be stripped */
    record += named_text("g1wb_linked_settings", text);
  if (flag_generate_lto)
    symtab->finalize_toplevel_asm(build_string(record.size(), record.c_str()));
}

/* An LTO object gets the record directly too, for g1wb-audit; the linker uses only the copy. */
void write_unit_record() {
  if (!record.empty() && lists_names() && !flag_generate_lto)
    record += names_note(true);
  if (is_runtime_used())
    record += release_check();
  if (asm_out_file)
    fputs(record.c_str(), asm_out_file);
}

} // namespace g1wb
