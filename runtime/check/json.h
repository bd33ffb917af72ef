/* SPDX-License-Identifier: MIT */
/* Strings in JSON. */
#ifndef G1WB_CHECK_JSON_H
#define G1WB_CHECK_JSON_H

#include "common.h"

/* A byte that is no UTF-8 is kept as a lone surrogate, or else becomes U+FFFD. */
void put_json_string(FILE *file, const char *text, bool keeps_bytes);

/* `,"key":"text"`, or null for no text. It keeps the bytes. */
void put_json_member(FILE *file, const char *key, const char *text);

#endif
