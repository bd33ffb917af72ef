/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parses the arguments, from two tables that also give the help text. */
#include "base/arguments.h"

#include "../../runtime/abi/abi.h"
#include "base/asm-recipes.h"

namespace g1wb {

namespace {

plugin_options parsed;
int barrier_index; /* in all_barrier_kinds() */

/* An argument whose value is a power of two. */
struct size_option {
  const char *key;
  int *shift;
  int lowest_shift, highest_shift;
  unsigned default_size;
  const char *range;
  const char *help;
};

/* An argument whose value is one of a few words; the field gets the word's position. */
struct word_option {
  const char *key;
  int *field;
  std::vector<std::string> words;
  const char *default_word;
  const char *help;
};

const size_option size_options[] = {
    {"region-size", &parsed.region_shift, 12, 29, G1WB_DEFAULT_REGION_SIZE, "4K to 512M",
     "the size of a heap region"},
    {"card-size", &parsed.card_shift, 7, 10, G1WB_DEFAULT_CARD_SIZE, "128 to 1024",
     "the heap bytes that one card covers"},
};

std::vector<std::string> barrier_names() {
  std::vector<std::string> names;
  for (const barrier_kind *kind : all_barrier_kinds())
    names.push_back(kind->name());
  return names;
}

/* In a function, so that every kind of barrier has registered before it is made. */
const std::vector<word_option> &word_options() {
  static const std::vector<std::string> off_on = {"off", "on"},
                                        tags = {"annotated", "all", "words", "bytes"},
                                        paths = {"stub", "call"},
                                        keeping = {"off", "calls", "on", "auto"},
                                        checks = {"annotated", "all", "off"};
  static const std::vector<word_option> table = {
      {"gc", &parsed.gc, {"off", "typed", "plain"}, "off", "build for libg1wb-gc"},
      {"barrier", &barrier_index, barrier_names(), "g1", "what follows a store"},
      {"region-filter", &parsed.region_filter, off_on, "on", "skip stores within a region"},
      {"heap-check", &parsed.heap_check, off_on, "on", "skip slots outside the heap"},
      {"satb", &parsed.satb, off_on, "off", "add the pre-write barrier for concurrent marking"},
      {"tag", &parsed.tag, tags, "annotated", "which slots hold references"},
      {"untyped-copies", &parsed.untyped_copies, off_on, "on", "cover copies of unknown type"},
      {"plain-members", &parsed.plain_members, off_on, "off",
       "run hooks for a union's other members"},
      {"slow-path", &parsed.slow_path, paths, "stub", "how a full queue reaches the runtime"},
      {"tune", &parsed.tune, {"default", "fast"}, "default", "fast has no filters, and less code"},
      {"elide", &parsed.elide, off_on, "on", "remove and merge barriers where that is safe"},
      {"keep-alive", &parsed.keep_alive, keeping, "auto", "keep objects visible on the stack"},
      {"earlyret", &parsed.earlyret, checks, "annotated", "which functions get checks"},
      {"step-lines", &parsed.step_lines, off_on, "off", "name each step in the line table"},
  };
  return table;
}

/* "on|off", with the default first. */
std::string list_words(const word_option &option) {
  std::string list = option.default_word;
  for (const std::string &word : option.words)
    if (word != option.default_word)
      list += "|" + word;
  return list;
}

/* Standard output may be the pipe to the assembler, so help goes to standard error. */
void print_help() {
  fputs("g1wb arguments, as -fplugin-arg-g1wb-KEY=VALUE, with the default first:\n", stderr);
  auto line = [](const std::string &usage, const std::string &help) {
    fprintf(stderr, "  %-28s %s\n", usage.c_str(), help.c_str());
  };
  for (const size_option &option : size_options)
    line(option.key + ("=" + std::to_string(option.default_size)),
         option.help + std::string(": a power of two, ") + option.range);
  for (const word_option &option : word_options())
    line(option.key + ("=" + list_words(option)), option.help);
  line("report=PATH", "write a JSON report of each store to a file or folder");
  line("description=PATH", "describes a runtime to barrier=check; see g1wb-gcc --help");
  line("annotations=PATH", "annotates a runtime by name; see g1wb-gcc --help");
  line("build=TEXT", "ignored; it tells a compiler cache which plugin this is");
  line("help", "print this and go on");
  line("version", "print the version and go on");
}

/* The log2 of a size such as 4096, 4K or 1m, or -1. */
int parse_shift(const char *text) {
  char *end;
  unsigned long long size = strtoull(text, &end, 10);
  int scale = TOUPPER(*end) == 'K' ? 10 : TOUPPER(*end) == 'M' ? 20 : 0;
  if (!ISDIGIT(*text) || end[scale != 0] || !pow2p_hwi(size))
    return -1;
  return exact_log2(size) + scale;
}

bool set_size(const size_option &option, const char *value) {
  *option.shift = parse_shift(value);
  if (*option.shift >= option.lowest_shift && *option.shift <= option.highest_shift)
    return true;
  error("g1wb: %qs must be a power of two from %s, not %qs", option.key, option.range, value);
  return false;
}

bool set_word(const word_option &option, const char *value) {
  auto word = std::find(option.words.begin(), option.words.end(), value);
  *option.field = word - option.words.begin();
  if (word != option.words.end())
    return true;
  error("g1wb: %qs must be one of %s, not %qs", option.key, list_words(option).c_str(), value);
  return false;
}

bool apply(const char *key, const char *value) {
  for (const size_option &option : size_options)
    if (strcmp(key, option.key) == 0)
      return set_size(option, value);
  for (const word_option &option : word_options())
    if (strcmp(key, option.key) == 0)
      return set_word(option, value);

  if (strcmp(key, "report") == 0) {
    parsed.report = value;
    if (!*value)
      error("g1wb: %qs needs the path of a file or folder", key);
    return *value;
  }
  if (strcmp(key, "description") == 0) {
    parsed.description = xstrdup(value);
    return true;
  }
  if (strcmp(key, "annotations") == 0) {
    parsed.annotations = xstrdup(value);
    return true;
  }
  if (strcmp(key, "build") == 0)
    return true;
  if (strcmp(key, "help") == 0) {
    print_help();
    return true;
  }
  if (strcmp(key, "version") == 0) {
    fputs("g1wb " G1WB_VERSION " for GCC " G1WB_GCC_VERSION " (" G1WB_TARGET ")\n", stderr);
    return true;
  }
  error("g1wb: unknown argument %qs", key);
  inform(UNKNOWN_LOCATION, "%<-fplugin-arg-g1wb-help%> lists the arguments");
  return false;
}

/* The arguments are read from the command line, since GCC's own list of them cuts a value that has
   "=" in it: "report=a=1.json" gives "a=1.jso". */
std::vector<std::pair<std::string, const char *>> read_command_line(const char *plugin) {
  std::string prefix = plugin + std::string("-");
  std::vector<std::pair<std::string, const char *>> arguments;
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    const cl_decoded_option &option = save_decoded_options[i];
    if (option.opt_index != OPT_fplugin_arg_ || !has_prefix(option.arg, prefix.c_str()))
      continue;
    const char *key = option.arg + prefix.size();
    const char *end = key + strcspn(key, "=");
    arguments.push_back({std::string(key, end), *end ? end + 1 : ""});
  }
  return arguments;
}

/* A card with no queue can be dirtied in a signal handler, and by a thread that a signal stops. */
void use_defaults_of_collector(bool is_plain) {
  static const char *const defaults[][2] = {{"barrier", "card"},  {"region-filter", "off"},
                                            {"tune", "fast"},     {"region-size", "256K"},
                                            {"card-size", "128"}, {"keep-alive", "on"}};
  for (const auto &argument : defaults)
    apply(argument[0], argument[1]);
  apply("tag", is_plain ? "bytes" : "annotated");
}

bool apply_command_line(const char *plugin) {
  auto arguments = read_command_line(plugin);
  std::string gc;
  for (const auto &argument : arguments)
    gc = argument.first == "gc" ? argument.second : gc;
  if (gc == "typed" || gc == "plain")
    use_defaults_of_collector(gc == "plain");
  bool valid = true;
  for (const auto &argument : arguments)
    valid &= apply(argument.first.c_str(), argument.second);
  return valid;
}

} // namespace

const plugin_options &options = parsed;

const barrier_kind &chosen_barrier() {
  return *all_barrier_kinds()[barrier_index];
}

const barrier_kind *checker_of_hooks() {
  /* barrier=none stands in for barrier=hook in tests, but for barrier=check under tag=words. */
  bool is_control = chosen_barrier().is_off() && parsed.tag != TAG_WORDS;
  if (!parsed.description || !(chosen_barrier().calls_hooks() || is_control))
    return NULL;
  return *std::find_if(all_barrier_kinds().begin(), all_barrier_kinds().end(),
                       [](const barrier_kind *kind) { return kind->takes_description(); });
}

bool parse_options(const plugin_name_args *plugin) {
  for (const size_option &option : size_options)
    *option.shift = exact_log2(option.default_size);
  for (const word_option &option : word_options())
    set_word(option, option.default_word);
  if (!arch_has_stubs)
    parsed.slow_path = SLOW_PATH_CALL;

  bool valid = apply_command_line(plugin->base_name);
  /* libg1wb-gc needs keep-alive, and a unit with satb=on may be built for it. */
  if (parsed.keep_alive == KEEP_ALIVE_AUTO)
    parsed.keep_alive = parsed.satb ? KEEP_ALIVE_CALLS : KEEP_ALIVE_OFF;
  if (valid && !arch_has_stubs && parsed.slow_path == SLOW_PATH_STUB) {
    error("g1wb: %s has no stub; use %<slow-path=call%>", G1WB_TARGET);
    valid = false;
  }
  const barrier_kind &kind = chosen_barrier();
  if (valid && !kind.is_off() && !checker_of_hooks() &&
      kind.takes_description() != (parsed.description != NULL)) {
    error("g1wb: %<barrier=%s%> %s %<description=%>; %<g1wb-gcc --check-barriers=NAME%> gives all "
          "the arguments for checking",
          kind.name(), parsed.description ? "takes no" : "needs");
    valid = false;
  }
  if (valid && parsed.satb && !kind.calls_hooks() && !kind.has_pre_write_barrier()) {
    error("g1wb: %<barrier=%s%> has no pre-write barrier for %<satb=on%>", kind.name());
    valid = false;
  }
  return valid;
}

std::string option_value(const char *key) {
  for (const size_option &option : size_options)
    if (strcmp(key, option.key) == 0)
      return std::to_string(1UL << *option.shift);
  for (const word_option &option : word_options())
    if (strcmp(key, option.key) == 0)
      return option.words[*option.field];
  gcc_unreachable();
}

} // namespace g1wb
