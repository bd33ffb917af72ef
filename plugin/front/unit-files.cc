/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the unit's files in GCC's line table, which grows while the unit is parsed. */
#include "front/unit-files.h"

#include "front/description-file.h"
#include "types/description.h"

namespace g1wb {

namespace {

const std::string &real_path_of(const std::string &path) {
  static std::map<std::string, std::string> known;
  std::string &real = known[path];
  if (real.empty()) {
    char *resolved = lrealpath(path.c_str());
    real = resolved;
    free(resolved);
  }
  return real;
}

std::string folder_of(const char *path) {
  return std::string(path, lbasename(path));
}

bool exists(const std::string &path) {
  return access(path.empty() ? "." : path.c_str(), F_OK) == 0;
}

const line_map_ordinary *map_of_awaited_header() {
  for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
    const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
    if (is_awaited_header(ORDINARY_MAP_FILE_NAME(map)))
      return map;
  }
  return NULL;
}

} // namespace

std::string described_file(location_t location, const std::string &path) {
  const line_map_ordinary *header = map_of_awaited_header();
  const char *beside = header ? ORDINARY_MAP_FILE_NAME(header) : LOCATION_FILE(location);
  std::string file = (IS_ABSOLUTE_PATH(path.c_str()) ? "" : folder_of(beside)) + path;
  system_header_warnings shown;
  if (!exists(beside))
    error_at(location,
             "g1wb: cannot tell which file %qs is, since %qs is not there; compile a "
             "preprocessed file in the folder where it was made",
             path.c_str(), beside);
  /* Installed headers come without the folders of the runtime's sources. */
  else if (!exists(file) && exists(folder_of(file.c_str())) && !(header && header->sysp))
    warning_at(location, 0, "g1wb: the description names the file %qs, which is not there",
               file.c_str());
  return real_path_of(file);
}

bool unit_has_file(const std::string &real_path) {
  static std::set<std::string> files;
  static unsigned maps_read;
  for (; maps_read < LINEMAPS_ORDINARY_USED(line_table); maps_read++)
    files.insert(
        real_path_of(ORDINARY_MAP_FILE_NAME(LINEMAPS_ORDINARY_MAP_AT(line_table, maps_read))));
  return files.count(real_path);
}

bool unit_has_file_like(const std::string &patterns) {
  for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++)
    if (matches_patterns(lbasename(ORDINARY_MAP_FILE_NAME(LINEMAPS_ORDINARY_MAP_AT(line_table, i))),
                         patterns))
      return true;
  return false;
}

bool is_same_file(const char *path, const std::string &real_path) {
  return path && real_path_of(path) == real_path;
}

} // namespace g1wb
