/* SPDX-License-Identifier: MIT */
/* generate-shapes SEED COUNT: prints functions that use their objects through addresses which an
   optimiser likes to rearrange, with collections in between. shapes.h has what they call. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(array) ((array)[below(COUNT_OF(array))])

static uint64_t state;

static unsigned below(size_t limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)((state >> 33) % limit);
}

/* In each text, @ stands for the object's variable, and # for an index. */
static const struct kind {
  const char *type, *maker, *element, *preparation;
} kinds[] = {
    {"long *", "make_table", "@[#]", ""},
    {"long *", "make_table", "*(@ + (#))", ""},
    {"int *", "make_ints", "@[#]", ""},
    {"unsigned char *", "make_bytes", "@[#]", ""},
    {"struct pair *", "make_pairs", "@[#].second", ""},
    {"struct flexible *", "make_flexible", "@->items[#]", ""},
    {"uintptr_t ", "make_tagged", "((long *)(@ - TAG))[#]", ""},
    {"uintptr_t ", "make_tagged", "((long *)(@ & ~(uintptr_t)7))[#]", ""},
    {"uintptr_t ", "make_tagged", "*(long *)(@ + sizeof(long) * (uintptr_t)(#) - TAG)", ""},
    {"uintptr_t ", "make_boxed", "((long *)UNBOX(@))[#]", ""},
    {"struct blob *", "make_blob", "@_buffer[#]", "long *@_buffer = @->buffer;"},
    {"struct blob *", "make_blob", "@_view.buffer[#]",
     "struct blob @_view = *@;\n  look_at(&@_view);"},
    /* These hide the pointer themselves. */
    {"long *", "make_table", "@_biased[(#) + first]", "long *@_biased = @ - first;"},
    {"long *", "make_table", "((long *)~@_hidden)[#]", "uintptr_t @_hidden = ~(uintptr_t)@;"},
};

/* Each is from 0 to below LENGTH while `i` goes from `first` to below `end`. */
static const char *const loop_indexes[] = {"i - first",           "end - 1 - i",
                                           "2 * (i - first)",     "3 * (end - i)",
                                           "(i - first) * 4 + 1", "i - FIRST",
                                           "FIRST + 20 - i",      "(i - first) * stride",
                                           "i - first + 5",       "2 * i - first - FIRST",
                                           "(i - first) / 2",     "i % 7"};
static const char *const fixed_indexes[] = {"first - FIRST", "first - (FIRST - 1)", "end - FIRST",
                                            "end - first",   "FIRST + 30 - end",    "3"};

static const char *const collections[] = {"sum += collect(sum);", "sum += allocate_inline(sum);",
                                          "if (sum & 1)\n      collect(0);",
                                          "sum += allocate_inline(1) + allocate_inline(2);"};

enum { MOST_OBJECTS = 3 };
static const struct kind *objects[MOST_OBJECTS];
static unsigned object_count;

static void print(const char *text, unsigned object, const char *index) {
  for (; *text; text++)
    if (*text == '@')
      putchar((int)('a' + object));
    else if (*text == '#')
      fputs(index, stdout);
    else
      putchar(*text);
}

static void print_element(const char *index) {
  unsigned object = below(object_count);
  print(objects[object]->element, object, index);
}

static void print_use(const char *index) {
  static const char *const uses[][2] = {{"sum = sum * 3 + ", ";"},
                                        {"sum += collect(", ");"},
                                        {"", " += (unsigned char)collect(1);"},
                                        {"sum += read_byte_later(&", ");"},
                                        {"sum += read_tagged_later((uintptr_t)&", " + TAG);"},
                                        {"published = &", "; sum += read_published();"}};
  unsigned object = below(object_count);
  /* A blob is not kept for an address that only a global has. */
  const char *const *use =
      uses[below(COUNT_OF(uses) - (strstr(objects[object]->type, "blob") != NULL))];
  printf("    %s", use[0]);
  print(objects[object]->element, object, index);
  puts(use[1]);
}

static void print_body(const char *const *indexes, size_t index_count) {
  unsigned count = 1 + below(3), collecting = below(count);
  for (unsigned i = 0; i < count; i++) {
    if (i == collecting)
      printf("    %s\n", ONE_OF(collections));
    print_use(indexes[below(index_count)]);
  }
}

static void print_loop(void) {
  static const char *const heads[] = {
      "for (long i = first; i < end; i++)", "for (long i = end - 1; i >= first; i--)",
      "for (long i = first; i < end; i += 2)", "for (int i = (int)first; i != (int)end; i++)",
      "for (long turn = 0; turn < stride; turn++) for (long i = first + turn; i < end; i++)"};
  printf("  %s {\n", ONE_OF(heads));
  print_body(loop_indexes, COUNT_OF(loop_indexes));
  puts("  }");
}

static void print_straight_run(void) {
  print_body(fixed_indexes, COUNT_OF(fixed_indexes));
  print_body(fixed_indexes, COUNT_OF(fixed_indexes));
}

static void print_loop_without_calls(void) {
  fputs("  for (long i = first; i < end; i++)\n    sum = sum * 3 + ", stdout);
  print_element(ONE_OF(loop_indexes));
  puts(";");
}

static void print_walk(void) {
  int backwards = (int)below(2);
  fputs("  for (__auto_type p = &", stdout);
  print_element(backwards ? "end - first + 1" : "0");
  printf("; left > 0; left--) {\n    %s\n    sum = sum * 3 + %s;\n  }\n", ONE_OF(collections),
         backwards ? "*--p" : "*p++");
}

/* A loop that changes to a new object on its way. */
static void print_switching_loop(void) {
  unsigned object = below(object_count);
  puts("  for (long i = first; i < end; i++) {\n    if ((i + sum) % 3 == 0)");
  print("      @ = ", object, NULL);
  printf("%s(i);\n", objects[object]->maker);
  print_body(loop_indexes, COUNT_OF(loop_indexes));
  puts("  }");
}

static void print_computed_gotos(void) {
  puts("  {\n    __label__ one, other, done;\n"
       "    static void *const targets[] = {&&one, &&other, &&done};\n    long i = first;\n  one:");
  print_body(loop_indexes, COUNT_OF(loop_indexes));
  puts("    i++;\n    goto *targets[i < end ? sum & 1 : 2];\n  other:");
  print_body(loop_indexes, COUNT_OF(loop_indexes));
  puts("    i++;\n    goto *targets[i < end ? sum & 1 : 2];\n  done:;\n  }");
}

static void print_object(unsigned object) {
  const struct kind *kind = objects[object] = &ONE_OF(kinds);
  char name = (char)('a' + object);
  switch (below(4)) {
  case 0: /* a choice between two objects, one of which then dies */
    printf("  %s%c_one = %s(%u);\n", kind->type, name, kind->maker, below(100));
    printf("  %s%c_other = %s(%u);\n", kind->type, name, kind->maker, below(100));
    printf("  %s%c = collect(%u) & 1 ? %c_one : %c_other;\n", kind->type, name, below(2), name,
           name);
    break;
  case 1:
    printf("  %s%c = stride == %u ? %s(1) : %s(2);\n", kind->type, name, 2 + below(2), kind->maker,
           kind->maker);
    break;
  default:
    printf("  %s%c = %s(%u);\n", kind->type, name, kind->maker, below(100));
  }
  fputs("  ", stdout);
  print(kind->preparation, object, NULL);
  puts("");
}

static void print_function(unsigned number) {
  static void (*const parts[])(void) = {print_loop,
                                        print_loop,
                                        print_loop,
                                        print_straight_run,
                                        print_walk,
                                        print_switching_loop,
                                        print_computed_gotos,
                                        print_loop_without_calls,
                                        print_loop_without_calls};
  printf("SHAPE shape_%u(long first, long end, long stride) {\n"
         "  unsigned long sum = 0;\n  long left = end - first;\n",
         number);
  object_count = 1 + below(MOST_OBJECTS);
  for (unsigned i = 0; i < object_count; i++)
    print_object(i);
  for (unsigned count = 1 + below(2); count; count--)
    ONE_OF(parts)();
  puts("  return sum;\n}\n");
}

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  state = strtoull(argv[1], NULL, 10);
  unsigned count = (unsigned)strtoul(argv[2], NULL, 10);
  puts("#include \"shapes.h\"\n");
  for (unsigned i = 0; i < count; i++)
    print_function(i);
  fputs("shape *const shapes[] = {", stdout);
  for (unsigned i = 0; i < count; i++)
    printf("shape_%u, ", i);
  puts("0};");
  return 0;
}
