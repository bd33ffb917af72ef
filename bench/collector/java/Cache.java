// SPDX-License-Identifier: MIT
final class Cache {
  private static final long CAPACITY = 200000000, REQUESTS = 3000000, KEYS = 2000000;
  private static final int BUCKETS = 1 << 19;

  private static final class Entry {
    Entry inBucket, newer = this, older = this;
    final long[] value;
    final long key;

    Entry(long key, Entry next) {
      long kind = Peer.randomBelow(100);
      long count =
          kind < 80
              ? 4 + Peer.randomBelow(32)
              : kind < 99 ? 32 + Peer.randomBelow(256) : 512 + Peer.randomBelow(2048);
      this.value = Peer.newNumbers(count, key);
      this.key = key;
      inBucket = next;
    }

    long size() {
      return value.length * 8L + 48;
    }

    void takeOut() {
      newer.older = older;
      older.newer = newer;
    }
  }

  private static int bucketOf(Entry[] buckets, long key) {
    return (int) ((key * 0x9e3779b97f4a7c15L >>> 32) * buckets.length >>> 32);
  }

  private static long dropOldest(Entry[] buckets, Entry ring) {
    Entry oldest = ring.newer;
    int bucket = bucketOf(buckets, oldest.key);
    oldest.takeOut();
    Entry before = buckets[bucket];
    if (before == oldest) {
      buckets[bucket] = oldest.inBucket;
    } else {
      while (before.inBucket != oldest) before = before.inBucket;
      before.inBucket = oldest.inBucket;
    }
    // Or a dead old entry would keep young ones.
    oldest.inBucket = oldest.newer = oldest.older = null;
    return oldest.size();
  }

  static Peer.Result run(int scale) {
    Peer.Watch watch = new Peer.Watch();
    Entry[] buckets = new Entry[BUCKETS * scale];
    Entry ring = new Entry(-1, null);
    long sum = 0, bytes = 0, keys = KEYS * scale;
    for (int i = 0; i < REQUESTS * scale; i++) {
      long key = Peer.randomBelow(keys) * Peer.randomBelow(keys) / keys;
      int bucket = bucketOf(buckets, key);
      Entry one = buckets[bucket];
      while (one != null && one.key != key) one = one.inBucket;
      if (one != null) {
        sum += one.value[0];
        one.takeOut();
      } else {
        one = buckets[bucket] = new Entry(key, buckets[bucket]);
        bytes += one.size();
      }
      one.older = ring.older;
      one.newer = ring;
      ring.older.newer = one;
      ring.older = one;
      while (bytes > CAPACITY * scale) bytes -= dropOldest(buckets, ring);
      if (i % 256 == 0) watch.read();
    }
    return new Peer.Result(sum + bytes, watch.longest, REQUESTS * scale);
  }
}
