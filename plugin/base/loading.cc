/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares the running compiler with the one that the plugin was built for, and finds a second copy
   of the plugin. */
#include "base/loading.h"

#include <plugin-version.h>

/* GCC loads plugins with RTLD_GLOBAL, so a second copy finds the first one's variable. */
__attribute__((visibility("default"))) bool g1wb_plugin_is_loaded;

namespace g1wb {

namespace {

/* "12.2.0 20220819 (native)", with the --target that it was configured with, if any. Two snapshots
   of one version differ in their dates, and may differ in their data structures. */
std::string describe(const plugin_gcc_version *compiler) {
  std::string text = compiler->basever;
  for (const char *part : {compiler->datestamp, compiler->devphase, compiler->revision})
    if (*part)
      text += std::string(" ") + part;
  const char *option = strstr(compiler->configuration_arguments, "--target=");
  const char *target = option ? option + strlen("--target=") : "native";
  return text + " (" + std::string(target, strcspn(target, " ")) + ")";
}

} // namespace

/* plugin_default_version_check compares install paths too, which conda rewrites. */
bool check_compiler(const plugin_gcc_version *running) {
  if (describe(running) == describe(&gcc_version))
    return true;
  error("g1wb: the plugin was built for GCC %s, but this is GCC %s; rebuild it with "
        "%<make CC=%> set to this compiler",
        describe(&gcc_version).c_str(), describe(running).c_str());
  return false;
}

bool check_only_copy(const plugin_name_args *plugin) {
  if (!std::exchange(g1wb_plugin_is_loaded, true))
    return true;
  error("g1wb: the plugin is loaded twice, once as %qs; give %<-fplugin%> for one copy only",
        plugin->full_name);
  return false;
}

} // namespace g1wb
