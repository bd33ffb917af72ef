/* SPDX-License-Identifier: MIT */
/* No function of this unit uses it. */
_Thread_local void *unsized[3];
