/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the C signatures of runtime/abi/entry-points.def into GCC's trees. */
#include "base/runtime-symbols.h"

#include "base/calls.h"
#include "base/externals.h"

namespace g1wb {

namespace runtime {

/* In this namespace the table's type names stand for the target's types, not for the host's. */
struct size_t;
struct uintptr_t;
struct int64_t;
struct uint64_t;

/* target<T>::type() is the tree for T. A type that is not listed here does not compile. */
template <typename> struct target;

#define TARGET_TYPE(name, node)                                                                    \
  template <> struct target<name> {                                                                \
    static tree type() {                                                                           \
      return node;                                                                                 \
    }                                                                                              \
  }
TARGET_TYPE(void, void_type_node);
TARGET_TYPE(int, integer_type_node);
TARGET_TYPE(unsigned, unsigned_type_node);
TARGET_TYPE(size_t, size_type_node);
TARGET_TYPE(uintptr_t, pointer_sized_int_node);
TARGET_TYPE(int64_t, long_long_integer_type_node);
TARGET_TYPE(uint64_t, long_long_unsigned_type_node);

template <typename pointee> struct target<pointee *> {
  static tree type() {
    return ptr_type_node;
  }
};

template <typename result, typename... parameters> struct target<result(parameters...)> {
  static tree type() {
    return build_function_type_list(target<result>::type(), target<parameters>::type()...,
                                    NULL_TREE);
  }
};

#define G1WB_FUNCTION(result, name, parameters)                                                    \
  const runtime_function name = {#name, target<result parameters>::type, false};
#define G1WB_CALLS_BACK(result, name, parameters)                                                  \
  const runtime_function name = {#name, target<result parameters>::type, true};
#define G1WB_STUB(function, target) const runtime_variable function##_stub = {#function "_stub"};
#define G1WB_SHARED_WORD(name) const runtime_variable name = {#name};
#define G1WB_VARIABLE(type, name) const runtime_variable name = {#name};
#define G1WB_THREAD_VARIABLE G1WB_VARIABLE
#include "../../runtime/abi/entry-points.def"

} // namespace runtime

namespace {

std::vector<tree> declared; /* externals.cc keeps them alive */

tree noted(tree decl) {
  declared.push_back(decl);
  return decl;
}

} // namespace

bool is_runtime_used() {
  return std::any_of(declared.begin(), declared.end(), [](tree decl) {
    return !DECL_WEAK(decl) && TREE_SYMBOL_REFERENCED(DECL_NAME(decl));
  });
}

tree runtime_function::decl() const {
  tree known = find_external(name);
  return known ? known : noted(declare_external_function(name, type(), calls_back));
}

tree runtime_function::call(const std::vector<tree> &arguments) const {
  return build_converting_call(decl(), arguments);
}

tree runtime_variable::decl(tree type) const {
  tree known = find_external(name);
  return known ? known : noted(declare_external_variable(name, type));
}

} // namespace g1wb
