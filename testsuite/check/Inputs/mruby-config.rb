# SPDX-License-Identifier: MIT
# The interpreter with the gems that have barriers, which builds in a third of the time.
MRuby::Build.new do |conf|
  conf.toolchain :gcc
  %w[bin-mruby print eval binding fiber struct metaprog array-ext].each do |name|
    conf.gem core: "mruby-#{name}"
  end
end
