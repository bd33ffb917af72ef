// SPDX-License-Identifier: MIT

package main

const (
	capacity    = 200000000
	requests    = 3000000
	cacheKeys   = 2000000
	bucketCount = 1 << 19
)

type entry struct {
	inBucket, newer, older *entry
	value                  *numbers
	key                    int64
}

func bucketOf(buckets []*entry, key int64) **entry {
	hash := uint64(key) * 0x9e3779b97f4a7c15 >> 32
	return &buckets[hash*uint64(len(buckets))>>32]
}

func (e *entry) size() int64 {
	return e.value.count*8 + 48
}

func (e *entry) takeOut() {
	e.newer.older = e.older
	e.older.newer = e.newer
}

func newEntry(key int64, next *entry) *entry {
	var count int64
	switch kind := randomBelow(100); {
	case kind < 80:
		count = 4 + randomBelow(32)
	case kind < 99:
		count = 32 + randomBelow(256)
	default:
		count = 512 + randomBelow(2048)
	}
	return &entry{inBucket: next, value: newNumbers(count, key), key: key}
}

func dropOldest(buckets []*entry, ring *entry) int64 {
	oldest := ring.newer
	link := bucketOf(buckets, oldest.key)
	oldest.takeOut()
	for *link != oldest {
		link = &(*link).inBucket
	}
	*link = oldest.inBucket
	return oldest.size()
}

func runCache(_, scale int) result {
	var w watch
	buckets, ring := make([]*entry, bucketCount*scale), newEntry(-1, nil)
	ring.newer, ring.older = ring, ring
	var sum, bytes int64
	keys := int64(cacheKeys * scale)
	for i := range requests * scale {
		key := randomBelow(keys) * randomBelow(keys) / keys
		bucket := bucketOf(buckets, key)
		one := *bucket
		for one != nil && one.key != key {
			one = one.inBucket
		}
		if one != nil {
			sum += one.value.first
			one.takeOut()
		} else {
			one = newEntry(key, *bucket)
			*bucket = one
			bytes += one.size()
		}
		one.older, one.newer = ring.older, ring
		ring.older.newer = one
		ring.older = one
		for bytes > int64(capacity*scale) {
			bytes -= dropOldest(buckets, ring)
		}
		if i%256 == 0 {
			w.read()
		}
	}
	return result{sum + bytes, w.longest, int64(requests * scale)}
}
