/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the preprocessor from file to file. GCC starts each -include in the same way, from the
   callback that says that the file before has ended. */
#include "front/description-file.h"

#include "base/arguments.h"
#include "base/unit-facts.h"

extern cpp_reader *parse_in; /* of the C front end */

namespace g1wb {

namespace {

std::vector<std::string> open_files;
void (*front_end_file_change)(cpp_reader *, const line_map_ordinary *);

/* The strings of the line `G1WB_AFTER_HEADER("a.h", "b.h")`. */
std::vector<std::string> read_header_names(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file)
    fatal_error(UNKNOWN_LOCATION, "g1wb: cannot read the description %qs: %m", path);
  std::vector<std::string> names;
  char *line = NULL;
  for (size_t size = 0; names.empty() && getline(&line, &size, file) >= 0;) {
    const char *rest = line + strspn(line, " \t\xef\xbb\xbf"); /* a byte-order mark too */
    if (!has_prefix(rest, "G1WB_AFTER_HEADER"))
      continue;
    const char *last = rest + strcspn(rest, ")");
    for (const char *end; (rest = strchr(rest, '"')) && rest < last && (end = strchr(++rest, '"'));
         rest = end + 1)
      names.emplace_back(rest, end);
    if (names.empty() || !*last)
      fatal_error(UNKNOWN_LOCATION,
                  "g1wb: in %qs, %<G1WB_AFTER_HEADER%> needs names in quotes, all on its line",
                  path);
  }
  free(line);
  fclose(file);
  return names;
}

bool ends_with_file(const std::string &path, const std::string &name) {
  std::string whole = "/" + path, ending = "/" + name;
  return whole.size() >= ending.size() && whole.substr(whole.size() - ending.size()) == ending;
}

class description_file {
public:
  explicit description_file(const char *path)
      : m_path(path), m_headers(path ? read_header_names(path) : std::vector<std::string>()) {}

  bool names_header(const std::string &path) const {
    return !m_headers.empty() && ends_with_file(path, m_headers[0]);
  }
  bool is_included() const {
    return is_fact(fact());
  }

  /* With no G1WB_AFTER_HEADER, it follows our own header, which defines its macros. */
  bool follows(const std::string &path) const {
    return m_headers.empty()
               ? ends_with_file(path, "g1wb/describe.h") || ends_with_file(path, "g1wb/check.h")
               : names_header(path);
  }

  /* If the header includes itself indirectly, the inner copy ends first, and does not count. */
  bool is_due_after(const std::string &ended) const {
    return m_path && follows(ended) && !is_included() &&
           std::none_of(open_files.begin(), open_files.end(),
                        [this](const std::string &path) { return follows(path); });
  }

  void include(cpp_reader *reader, const std::string &header_path) const {
    note_fact(fact());
    std::string folder(header_path.c_str(), lbasename(header_path.c_str()));
    /* What is pushed last is read first. */
    cpp_push_include(reader, m_path);
    for (size_t i = m_headers.size(); i-- > 1;)
      cpp_push_include(reader, xstrdup((folder + m_headers[i]).c_str()));
  }

private:
  std::string fact() const {
    return std::string("included ") + (m_path ? m_path : "");
  }

  const char *m_path;
  std::vector<std::string> m_headers; /* the one to wait for, then others beside it that it needs */
};

const description_file &for_checking() {
  static const description_file file(options.description);
  return file;
}

const description_file &for_inserting() {
  static const description_file file(options.annotations);
  return file;
}

void on_file_change(cpp_reader *reader, const line_map_ordinary *map) {
  std::string ended;
  if (map && map->reason == LC_ENTER)
    open_files.push_back(ORDINARY_MAP_FILE_NAME(map));
  if (map && map->reason == LC_LEAVE && !open_files.empty()) {
    ended = open_files.back();
    open_files.pop_back();
  }
  bool checks = for_checking().is_due_after(ended), inserts = for_inserting().is_due_after(ended);
  front_end_file_change(reader, map);
  if (!lang_GNU_C()) {
    if (for_inserting().names_header(ended))
      fatal_error(UNKNOWN_LOCATION,
                  "g1wb: barriers can be inserted in C only, and this unit of %s includes %qs; if "
                  "it stores no reference or has its own barriers, compile it without "
                  "%<--insert-barriers%>",
                  lang_hooks.name, ended.c_str());
    return;
  }
  if (checks)
    for_checking().include(reader, ended);
  if (inserts && !for_inserting().is_included()) /* it may be the same file */
    for_inserting().include(reader, ended);
}

} // namespace

void watch_includes(void *, void *) {
  if (front_end_file_change || !(options.annotations || (options.description && lang_GNU_C())))
    return;
  const cpp_options *preprocessor = cpp_get_options(parse_in);
  if (preprocessor->preprocessed || preprocessor->lang == CLK_ASM)
    return;
  front_end_file_change = std::exchange(cpp_get_callbacks(parse_in)->file_change, on_file_change);
}

bool are_annotations_included() {
  return for_inserting().is_included();
}

std::string description_at(location_t location) {
  const line_map_ordinary *map = NULL;
  linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
  for (; map; map = linemap_included_from_linemap(line_table, map))
    for (const char *path : {options.description, options.annotations})
      if (path && strcmp(path, ORDINARY_MAP_FILE_NAME(map)) == 0)
        return path;
  return "";
}

bool is_header_of_checked_runtime(const std::string &path) {
  return for_checking().follows(path);
}

bool is_awaited_header(const std::string &path) {
  return (options.annotations ? for_inserting() : for_checking()).names_header(path);
}

} // namespace g1wb
