/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges one unit's line into the report file, under a lock, and quotes JSON strings. */
#include "report/report-file.h"

#include <sys/file.h>

namespace g1wb {

namespace {

/* Each unit has one line between these, so a report can be updated without parsing JSON. */
const char OPENING[] = "{\"format\":\"g1wb-report\",\"version\":1,\"units\":[\n";
const char CLOSING[] = "]}\n";

/* The length of the well-formed UTF-8 character of two or more bytes at TEXT, or 0. */
size_t multibyte_length(const unsigned char *text) {
  size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
  unsigned code = *text & 0x7f >> length;
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  unsigned lowest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  bool valid = *text >= 0xc2 && *text <= 0xf4 && code >= lowest && code <= 0x10ffff &&
               (code < 0xd800 || code > 0xdfff);
  return valid ? length : 0;
}

/* What tells this compilation from others: one source may be built into several objects. */
std::string unit_identity() {
  std::string output = aux_base_name ? aux_base_name : "";
  return "{\"directory\":" + json_string(getpwd()) +
         ",\"source\":" + json_string(in_lto_p ? "" : main_input_filename) +
         ",\"output\":" + json_string(output) + ",";
}

bool is_report(const std::string &text) {
  return has_prefix(text.c_str(), OPENING) &&
         text.compare(text.size() - strlen(CLOSING), std::string::npos, CLOSING) == 0;
}

/* The report OLD with UNIT in it. Units are sorted, so the order of a parallel build is hidden. */
std::string merge(const std::string &old, const std::string &identity, const std::string &unit) {
  std::set<std::string> units = {unit};
  for (size_t begin = strlen(OPENING), end; begin + strlen(CLOSING) < old.size(); begin = end + 1) {
    end = old.find('\n', begin);
    if (old.compare(begin, identity.size(), identity) != 0)
      units.insert(old.substr(begin, end - begin - (old[end - 1] == ',')));
  }
  std::string lines;
  for (const std::string &line : units)
    lines += (lines.empty() ? "" : ",\n") + line;
  return OPENING + lines + "\n" + CLOSING;
}

/* Opens and locks the file at PATH. Another compiler may replace it while this one waits for the
   lock; the file that was opened then has no name left, and this tries again. */
FILE *open_locked(const char *path) {
  for (FILE *file; (file = fopen(path, "a+e")); fclose(file)) {
    struct stat opened;
    if (flock(fileno(file), LOCK_EX) != 0 || fstat(fileno(file), &opened) != 0)
      break;
    if (opened.st_nlink)
      return file;
  }
  return NULL;
}

/* Replaces PATH in one step, so that a full disk or a killed compiler loses no other unit. */
bool replace_file(const char *path, const std::string &text) {
  std::string target = lrealpath(path);
  std::string draft = target + ".g1wb-new";
  FILE *file = fopen(draft.c_str(), "w");
  if (!file)
    return false;
  bool written = fwrite(text.data(), 1, text.size(), file) == text.size();
  return fclose(file) == 0 && written && rename(draft.c_str(), target.c_str()) == 0;
}

void update_file(const char *path, const std::string &identity, const std::string &unit) {
  std::string old;
  FILE *file = open_locked(path);
  for (int byte; file && (byte = getc(file)) != EOF;)
    old += (char)byte;
  if (!file || ferror(file))
    error_at(UNKNOWN_LOCATION, "g1wb: cannot open the report %s: %m", path);
  else if (!old.empty() && !is_report(old))
    error_at(UNKNOWN_LOCATION, "g1wb: %s is not a g1wb report of version 1, and is left alone",
             path);
  else if (!replace_file(path, merge(old, identity, unit)))
    error_at(UNKNOWN_LOCATION, "g1wb: cannot write the report %s: %m", path);
  if (file)
    fclose(file);
}

} // namespace

void save_report(const char *path, const std::string &stores) {
  std::string identity = unit_identity();
  std::string file = path;
  if (file.back() == '/')
    mkdir(path, 0777); /* a failure shows when the file is opened */

  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) {
    char hash[sizeof "-12345678.json"];
    snprintf(hash, sizeof hash, "-%08x.json", crc32_string(0, identity.c_str()));
    file += "/" + std::string(in_lto_p ? "link" : lbasename(main_input_filename)) + hash;
  } else if (exists && !S_ISREG(status.st_mode)) {
    error_at(UNKNOWN_LOCATION, "g1wb: the report %s must be a regular file or a folder", path);
    return;
  }
  update_file(file.c_str(), identity, identity + "\"stores\":" + stores + "}");
}

/* A byte that is not UTF-8 becomes a lone surrogate, from which a reader can restore it. */
std::string json_string(const std::string &text) {
  std::string json = "\"";
  for (size_t i = 0; i < text.size(); i++) {
    const unsigned char *byte = reinterpret_cast<const unsigned char *>(&text[i]);
    if (size_t length = *byte < 0x80 ? 0 : multibyte_length(byte)) {
      json.append(text, i, length);
      i += length - 1;
    } else if (*byte < ' ' || *byte >= 0x80) {
      char escape[sizeof "\\u1234"];
      snprintf(escape, sizeof escape, "\\u%04x", *byte < ' ' ? *byte : 0xdc00 + *byte);
      json += escape;
    } else {
      json += *byte == '"' || *byte == '\\' ? std::string("\\") + text[i] : text.substr(i, 1);
    }
  }
  return json + "\"";
}

} // namespace g1wb
