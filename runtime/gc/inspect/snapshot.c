/* SPDX-License-Identifier: MIT */
/* Nodes and edges are numbers in two long arrays, and their counts come first. So it walks the heap
   three times, and keeps only each block's first node and the names. */
#include "snapshot.h"

#include "gc/roots/roots.h"
#include "gc/roots/statics.h"
#include "gc/threads/mutators.h"
#include "gc/trace/waiters.h"
#include "gc/weak/watches.h"
#include "names.h"

#include <stdio.h>

static const char beginning[] =
    "{\"snapshot\":{\"g1wb_version\":1,\"meta\":{"
    "\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\",\"trace_node_id\"],"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\","
    "\"number\",\"native\",\"synthetic\",\"concatenated string\",\"sliced string\"],"
    "\"string\",\"number\",\"number\",\"number\",\"number\"],"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\","
    "\"weak\"],\"string_or_number\",\"node\"],"
    "\"trace_function_info_fields\":[],\"trace_node_fields\":[],\"sample_fields\":[],"
    "\"location_fields\":[\"object_index\",\"script_id\",\"line\",\"column\"]},"
    "\"trace_function_count\":0,\"node_count\":";
enum { NODE_FIELDS = 6 };
enum node_type { OBJECT = 3, SYNTHETIC = 9 };
enum edge_type { ELEMENT = 1, PROPERTY = 2, INTERNAL_EDGE = 3, WEAK = 6 };

/* DevTools takes the first node for the root, and a child that is not synthetic for the program's.
 */
enum { ROOT_NODE, ROOTS_NODE, FIRST_OBJECT_NODE };

/* Two parts, with a dot between them if the second is not empty. */
struct name {
  struct text first, second;
};

struct edge {
  enum edge_type type;
  size_t name, target; /* for an ELEMENT, the name is its index */
};

struct snapshot {
  struct worker worker; /* first, so that the snapshot is its visitor's data */
  struct output *output;
  struct array first_nodes; /* of size_t, by block */
  struct array names;       /* of struct name */
  struct table numbers;     /* of the names, from 1, by where their parts are */
  struct table members;     /* the same by layout and offset, to save searches */
  struct array root_edges;  /* of struct edge */
  char *object;
  size_t edge_count;
  bool writes_edges;
};

static struct table_entry *entry_in(struct table *table, const void *owner, uintptr_t key) {
  struct table_entry *entry = find_or_add_entry(table, (uintptr_t)owner, key);
  if (!entry)
    die("no memory for the names in a snapshot");
  return entry;
}

static size_t number_name(struct snapshot *snapshot, struct name name) {
  struct table_entry *entry =
      entry_in(&snapshot->numbers, name.first.begin, (uintptr_t)name.second.begin);
  if (!entry->size) {
    *(struct name *)append(&snapshot->names, sizeof name) = name;
    entry->size = snapshot->names.size / sizeof name;
  }
  return entry->size - 1;
}

static size_t number_text(struct snapshot *snapshot, struct text text) {
  return number_name(snapshot, (struct name){.first = text});
}

static size_t node_of(const struct snapshot *snapshot, const char *object) {
  size_t granule = granule_at(object);
  return ((size_t *)snapshot->first_nodes.items)[granule / WORD_BITS] +
         count_bits(block_of(granule)->starts & (bit_of(granule) - 1));
}

static size_t number_nodes(struct snapshot *snapshot) {
  size_t count = FIRST_OBJECT_NODE, blocks = (heap.touched_count << heap.region_shift) / BLOCK_SIZE;
  size_t *first_nodes = append(&snapshot->first_nodes, blocks * sizeof *first_nodes);
  FOR_EACH_REGION (region)
    FOR_EACH_BLOCK (block, region) {
      first_nodes[block - heap.blocks] = count;
      count += count_bits(block->starts);
    }
  return count;
}

static void add_edge(struct snapshot *snapshot, struct edge edge) {
  if (snapshot->writes_edges) {
    put(snapshot->output, snapshot->edge_count ? "\n," : "");
    put_number(snapshot->output, edge.type, ',');
    put_number(snapshot->output, edge.name, ',');
    put_number(snapshot->output, (uint64_t)edge.target * NODE_FIELDS, ' ');
  }
  snapshot->edge_count++;
}

static void add_named_edge(struct snapshot *snapshot, enum edge_type type, const char *name,
                           const void *value) {
  const char *target = find_object(value);
  if (target)
    add_edge(snapshot,
             (struct edge){type, number_text(snapshot, text_of(name)), node_of(snapshot, target)});
}

/* A word with no name is an element, by its index. */
static struct edge edge_at(struct snapshot *snapshot, size_t offset) {
  const char *names = names_of(layout_of(snapshot->object));
  size_t size = element_size_in(names), place = size ? offset % size : offset;
  struct table_entry *known = find_entry(&snapshot->members, (uintptr_t)names, place);
  if (known)
    return (struct edge){PROPERTY, known->size, 0};
  struct text member = member_in(names, offset);
  if (!member.length)
    return (struct edge){ELEMENT, offset / sizeof(word), 0};
  size_t name = number_text(snapshot, member);
  if (place < BLOCK_SIZE)
    entry_in(&snapshot->members, names, place)->size = name;
  return (struct edge){PROPERTY, name, 0};
}

static void visit_member(void *data, word *place, bool is_exact) {
  struct snapshot *snapshot = data;
  const char *target = find_object((void *)*place);
  if (!target || (is_exact && meaning_of(*place) == NUMBER))
    return;
  size_t offset = (uintptr_t)place - (uintptr_t)snapshot->object;
  struct edge edge = {ELEMENT, 0, 0};
  if (snapshot->writes_edges && offset < size_of(snapshot->object))
    edge = edge_at(snapshot, offset);
  edge.target = node_of(snapshot, target);
  add_edge(snapshot, edge);
}

static void add_edges_of(struct snapshot *snapshot, char *object) {
  snapshot->object = object;
  if (layout_number_of(object) == EPHEMERON) {
    const struct g1wb_gc_ephemeron *ephemeron = (struct g1wb_gc_ephemeron *)object;
    add_named_edge(snapshot, WEAK, "key", ephemeron->has_object ? ephemeron->key : NULL);
    add_named_edge(snapshot, PROPERTY, "value", ephemeron->value);
  } else {
    visit_edges(&snapshot->worker, object, object, end_of_object(object));
  }
  for (size_t number = first_waiter(object); number;) {
    struct waiter data = waiter_numbered(snapshot->worker.walk, number);
    add_named_edge(snapshot, INTERNAL_EDGE, "the data of its finalizer", (void *)data.value);
    number = data.next;
  }
}

static void add_root(struct worker *worker, const word *place, word value) {
  struct snapshot *snapshot = (struct snapshot *)worker;
  const char *target = find_object((void *)value);
  if (!target)
    return;
  size_t offset;
  const char *names = place ? names_of_variable_at(place, &offset) : NULL;
  struct name name = {names ? title_in(names) : text_of(worker->origin), {0}};
  if (names)
    name.second = member_in(names, offset);
  *(struct edge *)append(&snapshot->root_edges, sizeof(struct edge)) =
      (struct edge){PROPERTY, number_name(snapshot, name), node_of(snapshot, target)};
}

/* A variable that `roots` visits is noted as a slot, so that it does not come a second time. */
static void visit_root(void *worker, word *place, bool is_exact) {
  if (is_exact && meaning_of(*place) == NUMBER)
    return;
  add_root(worker, place, *place);
  if (is_exact && config.roots)
    *(struct outer_slot *)append(&((struct worker *)worker)->outer_slots,
                                 sizeof(struct outer_slot)) = (struct outer_slot){place, *place};
}

static void gather_roots(struct snapshot *snapshot) {
  snapshot->worker.visit = visit_root;
  snapshot->worker.observe = add_root;
  reach_roots(&snapshot->worker);
  reach_due_objects(&snapshot->worker);
  snapshot->worker.visit = visit_member;
  for (const struct watch *watch = watches[FINALIZER][OLD]; watch; watch = watch->next)
    if (may_be_reference(watch->data))
      await(snapshot->worker.walk, (struct waiter){watch->object, (word)watch->data, false, 0});
}

static void add_all_edges(struct snapshot *snapshot) {
  snapshot->edge_count = 0;
  add_edge(snapshot, (struct edge){ELEMENT, 1, ROOTS_NODE});
  FOR_EACH_ITEM (struct edge, edge, &snapshot->root_edges)
    add_edge(snapshot, *edge);
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region)
      add_edges_of(snapshot, address_of(start));
}

static void put_node(struct snapshot *snapshot, enum node_type type, struct text name, uint64_t id,
                     size_t size, size_t edge_count) {
  put(snapshot->output, id > 1 ? "\n," : "");
  put_number(snapshot->output, type, ',');
  put_number(snapshot->output, number_text(snapshot, name), ',');
  put_number(snapshot->output, id, ',');
  put_number(snapshot->output, size, ',');
  put_number(snapshot->output, edge_count, ',');
  put(snapshot->output, "0");
}

/* An object has the same id in each snapshot, so that DevTools can compare two. */
static void put_nodes(struct snapshot *snapshot) {
  put_node(snapshot, SYNTHETIC, text_of(""), 1, 0, 1);
  put_node(snapshot, OBJECT, text_of("the roots"), 3, 0,
           snapshot->root_edges.size / sizeof(struct edge));
  FOR_EACH_REGION (region)
    FOR_EACH_START (start, region) {
      char *object = address_of(start);
      snapshot->edge_count = 0;
      add_edges_of(snapshot, object);
      put_node(snapshot, OBJECT, title_in(names_of(layout_of(object))),
               3 + 2 * (uint64_t)identity_of(object), size_of(object), snapshot->edge_count);
    }
}

static void put_names(struct snapshot *snapshot) {
  FOR_EACH_ITEM (struct name, name, &snapshot->names) {
    char whole[1024];
    snprintf(whole, sizeof whole, "%.*s%s%.*s", name->first.length, name->first.begin,
             name->second.length ? "." : "", name->second.length,
             name->second.length ? name->second.begin : "");
    put(snapshot->output, (char *)name > snapshot->names.items ? ",\n" : "");
    put_string(snapshot->output, text_of(whole));
  }
}

void write_snapshot(void *output) {
  struct walk walk = {.generation = OLD};
  struct snapshot snapshot = {{.walk = &walk, .generation = OLD, .locals_end = self.position},
                              .output = output};
  size_t node_count = number_nodes(&snapshot);
  gather_roots(&snapshot);
  add_all_edges(&snapshot);
  put(output, beginning);
  put_number(output, node_count, ',');
  put(output, "\"edge_count\":");
  put_number(output, snapshot.edge_count, '}');
  put(output, ",\n\"nodes\":[");
  put_nodes(&snapshot);
  put(output, "],\n\"edges\":[");
  snapshot.writes_edges = true;
  add_all_edges(&snapshot);
  put(output, "],\n\"trace_function_infos\":[],\"trace_tree\":[],\"samples\":[],\"locations\":[],"
              "\n\"strings\":[");
  put_names(&snapshot);
  put(output, "]}\n");
  flush(output);

  free_array(&snapshot.output->pending);
  forget_waiters(&walk, false);
  free_array(&walk.waiters);
  free_array(&snapshot.worker.outer_slots);
  free_array(&snapshot.first_nodes);
  free_array(&snapshot.names);
  free_array(&snapshot.root_edges);
  free_table(&snapshot.numbers);
  free_table(&snapshot.members);
}
