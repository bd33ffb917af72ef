# SPDX-License-Identifier: MIT
# The interpreter with the gems that have barriers, which builds in a third of the time.
MRuby::Build.new do |conf|
  conf.toolchain :gcc
  %w[bin-mruby print io eval binding fiber struct metaprog array-ext set].each do |name|
    next if name == "io" && Dir.exist?("mrbgems/mruby-print") # which had `puts`
    conf.gem core: "mruby-#{name}" if Dir.exist?("mrbgems/mruby-#{name}")
  end
end
