// SPDX-License-Identifier: MIT

// The workloads of the folder above, in Go: peer WORKLOAD THREADS SCALE.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"time"
	"unsafe"
)

var began = time.Now()

type watch struct{ last, longest time.Duration }

func (w *watch) read() {
	now := time.Since(began)
	if w.last != 0 {
		w.longest = max(w.longest, now-w.last)
	}
	w.last = now
}

var randomState uint64 = 1

func randomBelow(limit int64) int64 {
	randomState = randomState*6364136223846793005 + 1442695040888963407
	return int64(randomState>>33) % limit
}

// As in C, a reference to it is one word, and its first word is its length.
type numbers struct{ count, first int64 }

func newNumbers(count, value int64) *numbers {
	words := make([]int64, count+1)
	words[0] = count
	for i := int64(1); i <= count; i += 8 {
		words[i] = value
	}
	return (*numbers)(unsafe.Pointer(&words[0]))
}

type result struct {
	checksum   int64
	stall      time.Duration
	operations int64
}

func argument(number int) int {
	value, err := strconv.Atoi(os.Args[number])
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	workloads := map[string]func(threads, scale int) result{"trees": runTrees, "splay": runSplay, "cache": runCache}
	if len(os.Args) != 4 || workloads[os.Args[1]] == nil {
		log.Fatal("usage: peer trees|splay|cache THREADS SCALE")
	}
	r := workloads[os.Args[1]](argument(2), argument(3))
	fmt.Printf("%d %.2f %d\n", r.checksum, r.stall.Seconds()*1e3, r.operations)
}
