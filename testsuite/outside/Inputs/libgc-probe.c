/* SPDX-License-Identifier: MIT */
/* Linked into a program that uses libgc, it says at exit how dirty pages were found. */
#include <gc/gc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned long write_protections;

/* libgc also takes all access from pages that it gives back, which is no barrier. */
int mprotect(void *begin, size_t size, int access) {
  write_protections += (access & PROT_READ) && !(access & PROT_WRITE);
  return syscall(SYS_mprotect, begin, size, access);
}

__attribute__((destructor)) static void report(void) {
  struct sigaction fault;
  sigaction(SIGSEGV, NULL, &fault);
  fprintf(stderr, "libgc: %s, %s dirty bits, %lu collections, %lu write protections, %s handler\n",
          GC_is_incremental_mode() ? "incremental" : "not incremental",
          GC_get_manual_vdb_allowed() ? "manual" : "automatic", (unsigned long)GC_get_gc_no(),
          write_protections, fault.sa_handler == SIG_DFL ? "no" : "a");
}
