/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the table as an array of words, with the calls that add and remove it. */
#include "report/unit-table.h"

#include "base/arguments.h"
#include "base/externals.h"
#include "base/runtime-symbols.h"
#include "base/walks.h"
#include "types/foreign-calls.h"
#include "types/type-names.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

std::map<std::pair<std::string, std::string>, tree> layout_variables; /* by text and names */

/* As in `static void *labels[] = {&&add, &&subtract}`. It must not outlive its function. */
bool has_labels(tree variable) {
  return DECL_INITIAL(variable) &&
         any_node(DECL_INITIAL(variable), [](tree node) { return TREE_CODE(node) == LABEL_DECL; });
}

bool has_use(varpool_node *node, ipa_ref_use kind) {
  ipa_ref *use;
  for (unsigned i = 0; node->iterate_referring(i, use); i++)
    if (use->use == kind)
      return true;
  return false;
}

bool is_root(varpool_node *node) {
  tree variable = node->decl;
  /* No unit with the plugin defines `environ`. */
  bool is_own = DECL_EXTERNAL(variable) ? is_of_system(variable) && has_use(node, IPA_REF_STORE)
                                        : node->definition;
  return is_own && !node->alias && !TREE_READONLY(variable) && !DECL_THREAD_LOCAL_P(variable) &&
         !DECL_HARD_REGISTER(variable) &&
         ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(variable))) &&
         !has_prefix(name_of(variable), "g1wb.") &&
         (!has_labels(variable) || has_use(node, IPA_REF_STORE) || has_use(node, IPA_REF_ADDR));
}

tree address_of(tree variable) {
  TREE_ADDRESSABLE(variable) = 1;
  return build_fold_addr_expr(variable);
}

void add_entry(vec<constructor_elt, va_gc> *&words, const std::string &text,
               const std::string &names, tree number, tree variable) {
  tree entry[G1WB_ENTRY_WORDS];
  entry[G1WB_ENTRY_TEXT] = build_string_literal(text.size() + 1, text.c_str());
  entry[G1WB_ENTRY_NAMES] = build_string_literal(names.size() + 1, names.c_str());
  entry[G1WB_ENTRY_LAYOUT] = address_of(number);
  entry[G1WB_ENTRY_VARIABLE] = variable ? address_of(variable) : null_pointer_node;
  entry[G1WB_ENTRY_SIZE] = variable ? DECL_SIZE_UNIT(variable) : size_zero_node;
  for (tree word : entry)
    CONSTRUCTOR_APPEND_ELT(words, size_int(vec_safe_length(words)),
                           fold_convert(ptr_type_node, word));
}

/* GCC has done this for the variables that it knew earlier. */
void analyze_late(tree variable) {
  if (!varpool_node::get(variable)->analyzed)
    varpool_node::get(variable)->analyze();
}

void call_at(char when, const runtime_function &function, tree table, size_t count) {
  tree call = function.call({address_of(table), size_int(count)});
  SET_EXPR_LOCATION(call, UNKNOWN_LOCATION);
  cgraph_build_static_cdtor(when, call, MAX_RESERVED_INIT_PRIORITY);
}

tree declare_unit_variable(const char *prefix, tree type) {
  static unsigned count;
  std::string name = std::string("g1wb.") + prefix + "." + std::to_string(count++);
  tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name.c_str()), type);
  TREE_STATIC(variable) = TREE_USED(variable) = 1;
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
  SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
  return protect_from_ggc(variable);
}

} // namespace

tree new_unit_variable(const char *prefix, tree type) {
  tree variable = declare_unit_variable(prefix, type);
  varpool_node::finalize_decl(variable);
  return variable;
}

tree layout_variable(const std::string &text, const std::string &names) {
  tree &variable = layout_variables[{text, names}];
  if (!variable) {
    variable = declare_unit_variable("layout", unsigned_type_node);
    if (text[0] == G1WB_TEXT_TRACED)
      DECL_INITIAL(variable) = build_int_cst(unsigned_type_node, G1WB_LAYOUT_TRACED);
    TREE_ADDRESSABLE(variable) = 1;
    varpool_node::finalize_decl(variable);
    varpool_node::get(variable)->force_output = true;
  }
  return variable;
}

std::string names_of_variable(tree variable) {
  return names_for(name_of(variable), TREE_TYPE(variable), has_flexible_array(TREE_TYPE(variable)));
}

std::string layout_of_variable(tree variable) {
  tree type = TREE_TYPE(variable), size = DECL_SIZE_UNIT(variable), misaligned;
  if (!size || !tree_fits_shwi_p(size) || tree_to_shwi(size) < word_size())
    return "";
  if (options.gc == GC_PLAIN)
    return FLOAT_TYPE_P(strip_array_types(type)) ? "" : std::string{G1WB_WORD_AMBIGUOUS};
  std::string text = layout_text(type, has_flexible_array(type), &misaligned);
  if (text == std::string{G1WB_WORD_DATA})
    return "";
  return DECL_ALIGN_UNIT(variable) < word_size() ||
                 int_size_in_bytes(strip_array_types(type)) % word_size()
             ? std::string{G1WB_WORD_MISALIGNED}
             : text;
}

void add_unit_table() {
  if (options.gc == GC_OFF || in_lto_p || seen_error())
    return;
  std::vector<std::pair<std::string, tree>> roots;
  varpool_node *node;
  FOR_EACH_VARIABLE (node) {
    /* Under gc=plain every variable is scanned anyway, so an entry only gives its name. */
    bool is_listed =
        is_root(node) && (options.gc == GC_TYPED ||
                          (has_pointers(TREE_TYPE(node->decl)) && !has_labels(node->decl)));
    std::string text = is_listed ? layout_of_variable(node->decl) : "";
    if (text.empty())
      continue;
    roots.push_back({text, node->decl});
    if (has_labels(node->decl))
      cgraph_node::get(decl_function_context(node->decl))->force_output = true;
  }

  /* A library's table also has its probes switched on, so it is never empty. */
  if (flag_shlib && layout_variables.empty() && roots.empty())
    layout_variable({G1WB_WORD_DATA}, "\n0\n");

  vec<constructor_elt, va_gc> *words = NULL;
  for (const auto &layout : layout_variables)
    add_entry(words, layout.first.first, layout.first.second, layout.second, NULL_TREE);
  for (const auto &root : roots)
    add_entry(words, root.first, names_of_variable(root.second), layout_variable(root.first, ""),
              root.second);
  for (const auto &layout : layout_variables)
    analyze_late(layout.second);
  if (!words)
    return;
  size_t count = words->length() / G1WB_ENTRY_WORDS;
  tree table =
      declare_unit_variable("table", build_array_type_nelts(ptr_type_node, words->length()));
  DECL_INITIAL(table) = build_constructor(TREE_TYPE(table), words);
  TREE_CONSTANT(DECL_INITIAL(table)) = TREE_STATIC(DECL_INITIAL(table)) = 1;
  TREE_ADDRESSABLE(table) = TREE_READONLY(table) = 1;
  varpool_node::finalize_decl(table);
  analyze_late(table);
  call_at('I', runtime::g1wb_gc_add_unit_, table, count);
  if (flag_shlib)
    call_at('D', runtime::g1wb_gc_remove_unit_, table, count);
  symtab->process_new_functions();
}

} // namespace g1wb
