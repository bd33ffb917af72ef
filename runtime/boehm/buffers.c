/* SPDX-License-Identifier: MIT */
/* <g1wb-boehm.h> sends here the functions of libc that find their buffers inside a struct. Each is
   weak, since a program may define its own. */
#include "exposed.h"
#include "ranges.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <ucontext.h>

#pragma GCC visibility push(default)
__attribute__((weak)) ssize_t g1wb_boehm_readv(int file, const struct iovec *parts, int count);
__attribute__((weak)) ssize_t g1wb_boehm_recvmsg(int socket, struct msghdr *message, int flags);
__attribute__((weak)) void g1wb_boehm_makecontext(ucontext_t *context, void (*function)(void),
                                                  int count, ...);
#pragma GCC visibility pop

static ssize_t dirty_parts(const struct iovec *parts, size_t count, ssize_t bytes) {
  for (size_t i = 0; bytes > 0 && i < count; i++)
    g1wb_boehm_dirty_range(parts[i].iov_base, parts[i].iov_len);
  return bytes;
}

ssize_t g1wb_boehm_readv(int file, const struct iovec *parts, int count) {
  return dirty_parts(parts, (size_t)count, readv(file, parts, count));
}

ssize_t g1wb_boehm_recvmsg(int socket, struct msghdr *message, int flags) {
  ssize_t bytes = recvmsg(socket, message, flags);
  return bytes > 0 ? dirty_parts(message->msg_iov, message->msg_iovlen, bytes) : bytes;
}

/* A stack's variables get no barrier, and this one may be a collected object. */
void g1wb_boehm_makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
  enum { MOST_ARGUMENTS = 16 };
  if (count > MOST_ARGUMENTS) {
    fprintf(stderr, "g1wb-boehm: makecontext takes at most %d arguments\n", MOST_ARGUMENTS);
    abort();
  }
  long word[MOST_ARGUMENTS] = {0};
  va_list arguments;
  va_start(arguments, count);
  for (int i = 0; i < count; i++)
    word[i] = va_arg(arguments, long);
  va_end(arguments);
  g1wb_boehm_expose(context->uc_stack.ss_sp);
  makecontext(context, function, count, word[0], word[1], word[2], word[3], word[4], word[5],
              word[6], word[7], word[8], word[9], word[10], word[11], word[12], word[13], word[14],
              word[15]);
}
