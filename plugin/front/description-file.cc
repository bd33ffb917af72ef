/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the preprocessor from file to file. GCC starts each -include in the same way, from the
   callback that says that the file before has ended. */
#include "front/description-file.h"

#include "base/arguments.h"
#include "base/unit-facts.h"

extern cpp_reader *parse_in; /* of the C front end */

namespace g1wb {

namespace {

const char DESCRIPTION_INCLUDED[] = "the description was included";

/* The header to wait for, and then those beside it that the description needs too. */
std::vector<std::string> headers;

std::vector<std::string> open_files;
void (*front_end_file_change)(cpp_reader *, const line_map_ordinary *);

/* The strings of the line `G1WB_AFTER_HEADER("a.h", "b.h")`. */
std::vector<std::string> read_header_names() {
  FILE *file = fopen(options.description, "r");
  if (!file)
    fatal_error(UNKNOWN_LOCATION, "g1wb: cannot read the description %qs: %m", options.description);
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
                  options.description);
  }
  free(line);
  fclose(file);
  return names.empty() ? std::vector<std::string>{"g1wb/check.h"} : names;
}

bool is_awaited(const std::string &path) {
  std::string whole = "/" + path, ending = "/" + headers[0];
  return whole.size() >= ending.size() && whole.substr(whole.size() - ending.size()) == ending;
}

void include_description(cpp_reader *reader, const std::string &header_path) {
  note_fact(DESCRIPTION_INCLUDED);
  std::string folder(header_path.c_str(), lbasename(header_path.c_str()));
  /* What is pushed last is read first. */
  cpp_push_include(reader, options.description);
  for (size_t i = headers.size(); --i;)
    cpp_push_include(reader, xstrdup((folder + headers[i]).c_str()));
}

void on_file_change(cpp_reader *reader, const line_map_ordinary *map) {
  std::string ended;
  if (map && map->reason == LC_ENTER)
    open_files.push_back(ORDINARY_MAP_FILE_NAME(map));
  if (map && map->reason == LC_LEAVE && !open_files.empty()) {
    ended = open_files.back();
    open_files.pop_back();
  }
  /* In a circle of includes the header first ends at its guard, inside itself. */
  bool is_due = is_awaited(ended) && !is_fact(DESCRIPTION_INCLUDED) &&
                std::none_of(open_files.begin(), open_files.end(), is_awaited);
  front_end_file_change(reader, map);
  if (is_due)
    include_description(reader, ended);
}

} // namespace

void watch_includes(void *, void *) {
  if (front_end_file_change || !options.description || !lang_GNU_C())
    return;
  const cpp_options *preprocessor = cpp_get_options(parse_in);
  if (preprocessor->preprocessed || preprocessor->lang == CLK_ASM)
    return;
  headers = read_header_names();
  front_end_file_change = std::exchange(cpp_get_callbacks(parse_in)->file_change, on_file_change);
}

} // namespace g1wb
