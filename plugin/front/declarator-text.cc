/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits a source file into tokens, and reads them backwards from a declared name. */
#include "front/declarator-text.h"

namespace g1wb {

namespace {

typedef std::vector<std::string> token_list;

/* The words and punctuation marks of TEXT, line by line, without comments and literals. */
std::vector<token_list> split_into_tokens(const std::string &text) {
  std::vector<token_list> lines(1);
  for (size_t begin = 0, end; begin < text.size(); begin = end) {
    char first = text[begin];
    end = begin + 1;
    if (text.compare(begin, 2, "/*") == 0) {
      end = std::min(text.find("*/", begin + 2), text.size()) + 2;
    } else if (text.compare(begin, 2, "//") == 0) {
      end = std::min(text.find('\n', begin), text.size());
    } else if (first == '"' || first == '\'') {
      while (end < text.size() && text[end] != '\n' && text[end++] != first)
        end += text[end - 1] == '\\';
    } else if (!ISSPACE(first) && first != '\\') {
      auto is_letter = [](char c) { return ISIDNUM(c) || c == '$' || c & 0x80; };
      while (is_letter(first) && is_letter(text[end]))
        end++;
      lines.back().push_back(text.substr(begin, end - begin));
    }
    end = std::min(end, text.size());
    lines.resize(lines.size() + std::count(&text[begin], &text[end], '\n'));
  }
  return lines;
}

const std::vector<token_list> &tokens_of_file(const char *path) {
  static std::map<std::string, std::vector<token_list>> files;
  auto entry = files.emplace(path, std::vector<token_list>());
  struct stat status;
  if (!entry.second || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return entry.first->second;
  if (FILE *file = fopen(path, "r")) {
    std::string text(status.st_size, '\0');
    text.resize(fread(&text[0], 1, text.size(), file));
    fclose(file);
    entry.first->second = split_into_tokens(text);
  }
  return entry.first->second;
}

/* Reads tokens backwards, passing over directives such as #ifdef. */
struct backward_reader {
  const std::vector<token_list> &lines;
  size_t line, index;

  /* "" at the start of the file. */
  std::string next() {
    while (index == 0 && line > 0) {
      const token_list &earlier = lines[--line];
      index =
          earlier.size() > 1 && earlier[0] == "#" && earlier[1] != "define" ? 0 : earlier.size();
    }
    return index ? lines[line][--index] : "";
  }
};

/* Goes back over what may stand in a declarator before its name. */
bool comma_precedes(backward_reader text) {
  static const std::set<std::string> passed = {"*",        "(",          "const",        "volatile",
                                               "restrict", "__restrict", "__restrict__", "_Atomic"};
  for (;;) {
    std::string token = text.next();
    if (token == ")") { /* the end of __attribute__((...)), or of a macro like it */
      for (int depth = 1; depth && !token.empty(); depth += (token == ")") - (token == "("))
        token = text.next();
      text.next();
    } else if (!passed.count(token)) {
      return token == ",";
    }
  }
}

} // namespace

bool follows_comma(tree decl) {
  /* Columns are of no use after `gcc -E`, so the name is searched for in its line. */
  expanded_location place = expand_location(linemap_resolve_location(
      line_table, DECL_SOURCE_LOCATION(decl), LRK_SPELLING_LOCATION, NULL));
  if (!place.file || place.line < 1)
    return false;
  const std::vector<token_list> &lines = tokens_of_file(place.file);
  size_t line = place.line - 1;
  for (size_t i = 0; line < lines.size() && i < lines[line].size(); i++)
    if (lines[line][i] == name_of(decl) &&
        (i == 0 || (lines[line][i - 1] != "struct" && lines[line][i - 1] != "union")))
      return comma_precedes({lines, line, i});
  return false;
}

} // namespace g1wb
