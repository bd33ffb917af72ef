/* SPDX-License-Identifier: MIT */
/* Reads the limits of the process's cgroup and of its ancestors, in both versions of cgroups. */
#include "allowance.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rest is for the collector's tables and the program's other memory. */
enum { HEAP_PERCENT_OF_CGROUP = 75 };

struct version {
  const char *controller; /* its name in /proc/self/cgroup and among a mount's options */
  const char *file_system, *limit_file;
  const char *limit_format; /* a second number divides the first */
  const char *divisor_file; /* or this one's does */
};

static const struct version memory_versions[] = {
    {"", "cgroup2", "memory.max", "%" SCNu64, NULL},
    {"memory", "cgroup", "memory.limit_in_bytes", "%" SCNu64, NULL},
    /* It knows of groups beyond the mount. */
    {"memory", "cgroup", "memory.stat", "hierarchical_memory_limit %" SCNu64, NULL},
    {0},
};

static const struct version processor_versions[] = {
    {"", "cgroup2", "cpu.max", "%" SCNu64 " %" SCNu64, NULL},
    {"cpu", "cgroup", "cpu.cfs_quota_us", "%" SCNu64, "cpu.cfs_period_us"},
    {0},
};

/* An empty list has the empty name. */
static bool is_in_list(const char *name, char *list) {
  while (list)
    if (strcmp(strsep(&list, ","), name) == 0)
      return true;
  return false;
}

/* Gives the least number that READ finds in a line of the file. */
static uint64_t least_in_file(const char *path, uint64_t (*read)(char *line, const void *data),
                              const void *data) {
  uint64_t least = UINT64_MAX;
  FILE *file = fopen(path, "re");
  if (!file)
    return least;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
    line[strcspn(line, "\n")] = '\0';
    uint64_t number = read(line, data);
    least = MIN(least, number);
  }
  free(line);
  fclose(file);
  return least;
}

static uint64_t limit_in_line(char *line, const void *format) {
  uint64_t limit, divisor = 1;
  return sscanf(line, format, &limit, &divisor) >= 1 && divisor ? limit / divisor : UINT64_MAX;
}

/* GROUP is a path below the mount point. */
static uint64_t limit_with_ancestors(const char *mount_point, const char *group,
                                     const struct version *version) {
  uint64_t least = UINT64_MAX;
  for (const char *end = strchr(group, '\0'); end;
       end = memrchr(group, '/', (size_t)(end - group))) {
    uint64_t numbers[] = {UINT64_MAX, 1};
    const char *files[] = {version->limit_file, version->divisor_file};
    for (size_t i = 0; i < 2 && files[i]; i++) {
      char *path; /* not on the stack, which may be a coroutine's */
      if (asprintf(&path, "%s%.*s/%s", mount_point, (int)(end - group), group, files[i]) < 0)
        return least;
      numbers[i] = least_in_file(path, limit_in_line, version->limit_format);
      free(path);
    }
    if (numbers[0] != UINT64_MAX && numbers[1])
      least = MIN(least, numbers[0] / numbers[1]);
  }
  return least;
}

/* The kernel writes a space or a backslash in a mount's paths as \ and three octal digits. */
static char *unescape(char *path) {
  char *to = path;
  for (const char *from = path; *from; to++) {
    int length = 1;
    unsigned code = (unsigned char)*from;
    sscanf(from, "\\%3o%n", &code, &length);
    *to = (char)code;
    from += length;
  }
  *to = '\0';
  return path;
}

struct membership {
  const struct version *version;
  const char *group;
};

/* The line is "ID PARENT DEVICE ROOT MOUNT-POINT ... - FILE-SYSTEM SOURCE OPTIONS". */
static uint64_t limit_in_mount(char *line, const void *data) {
  const struct membership *member = data;
  char *fields[5], *rest = line;
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    fields[i] = strsep(&rest, " ");
  if (!rest || !(rest = strstr(rest, " - ")))
    return UINT64_MAX;
  char *options = strrchr(rest, ' ') + 1;
  rest += strlen(" - ");
  if (strcmp(strsep(&rest, " "), member->version->file_system) != 0 ||
      (*member->version->controller && !is_in_list(member->version->controller, options)))
    return UINT64_MAX;

  /* A container may see only a part of the tree. */
  const char *root = unescape(fields[3]), *group = member->group;
  size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
  if (strncmp(group, root, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
    return UINT64_MAX;
  return limit_with_ancestors(unescape(fields[4]), group + hidden, member->version);
}

/* The line is "ID:CONTROLLERS:GROUP". */
static uint64_t limit_of_group(char *line, const void *data) {
  const struct version *version = data;
  strsep(&line, ":");
  char *controllers = strsep(&line, ":");
  if (!line || !is_in_list(version->controller, controllers))
    return UINT64_MAX;
  return least_in_file("/proc/self/mountinfo", limit_in_mount, &(struct membership){version, line});
}

static uint64_t limit_by(const struct version *version) {
  uint64_t least = UINT64_MAX;
  for (; version->controller; version++) {
    uint64_t limit = least_in_file("/proc/self/cgroup", limit_of_group, version);
    least = MIN(least, limit);
  }
  return least;
}

uint64_t memory_at_hand(void) {
  uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
  uint64_t limit = limit_by(memory_versions) / 100 * HEAP_PERCENT_OF_CGROUP;
  return MIN(memory, limit);
}

uint64_t processors_in_quota(void) {
  return limit_by(processor_versions);
}
