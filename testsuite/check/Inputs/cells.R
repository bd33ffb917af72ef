# SPDX-License-Identifier: MIT
# Calls the functions of the package cells, and prints the name of each that has lost a value.
library(cells)
invisible(compiler::enableJIT(0)) # which would collect at times of its own
in_c <- function(name, ...) .Call(name, ..., PACKAGE = "cells")
old <- function(value) { force(value); gc(); gc(); value }
fresh <- function(count) paste("fresh", runif(count))

list <- old(list(1, 2, 3))
in_c("with_setters", list) -> ignored
in_c("older_values", fresh(5), quote(c(in_c("with_setters", list), try(in_c("fail", list), silent = TRUE)))) -> ignored
in_c("copy_of_deferred", as.character(1:9)) -> ignored
in_c("swap_in_place", list) -> ignored
in_c("constants_in_place", list, old(fresh(2))) -> ignored
for (i in 1:2000) in_c("swap_in_place", list(i, i, i, i, i))
in_c("in_scratch_memory", old(list)) -> ignored

# Each case gives a test of its vector. Collections of the youngest then reuse what that has lost.
# R's table of strings saves the latest of each bucket, so it takes many to lose one.
cases <- list(
  new_strings = function() {
    strings <- in_c("new_strings", 500000L)
    function() identical(strings, paste("string", 0:499999))
  },
  set_in_place = function() {
    target <- old(list(1))
    in_c("set_in_place", target, c(1, 2) + 1)
    function() identical(target[[1]], c(2, 3))
  },
  copy_in_place = function() {
    target <- old(list(1))
    in_c("copy_in_place", target, list(c(1, 2) + 1))
    function() identical(target[[1]], c(2, 3))
  },
  copy_of_call = function() {
    strings <- in_c("copy_of_call", 20000L, quote({ old(0); sprintf("late %d", 1:20000) }))
    function() identical(strings, paste("late", 1:20000))
  },
  set_by_kept_pointer = function() {
    target <- list(1)
    in_c("keep_pointer", target)
    old(target)
    in_c("set_by_kept_pointer", c(1, 2) + 1)
    function() identical(target[[1]], c(2, 3))
  },
  row_names = function() {
    table <- data.frame(a = 1:3)
    gctorture(TRUE)
    result <- in_c("row_names", table)
    gctorture(FALSE)
    function() identical(result[[1]], 1:3)
  },
  new_column = function() {
    table <- old(list(1))
    in_c("new_column", table, c(1, 2) + 1)
    function() identical(table[[1]][[1]], c(2, 3))
  }
)
for (name in commandArgs(TRUE)) {
  is_intact <- cases[[name]]()
  (function() return(0))() # R keeps the last value that was returned
  for (round in 1:25) gc(full = FALSE)
  garbage <- lapply(1:1e5, function(i) list(c(i, 0), paste("x", i)))
  if (!is_intact()) cat(name, "lost\n")
}
