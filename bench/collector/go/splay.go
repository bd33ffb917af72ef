// SPDX-License-Identifier: MIT

package main

import "math"

const (
	splayKeys  = 200000
	splaySteps = 400000
)

type pair[T any] struct{ first, second *T }

type node struct {
	left, right *node
	payload     *pair[pair[numbers]]
	key         int64
}

func splay(n *node, key int64) *node {
	var sides node // its right has the smaller keys, and its left the greater
	greatestSmaller, leastGreater := &sides, &sides
	for key != n.key {
		if key < n.key {
			if next := n.left; next != nil && key < next.key {
				n.left = next.right
				next.right = n
				n = next
			}
			if n.left == nil {
				break
			}
			leastGreater.left = n
			leastGreater, n = n, n.left
		} else {
			if next := n.right; next != nil && key > next.key {
				n.right = next.left
				next.left = n
				n = next
			}
			if n.right == nil {
				break
			}
			greatestSmaller.right = n
			greatestSmaller, n = n, n.right
		}
	}
	greatestSmaller.right = n.left
	leastGreater.left = n.right
	n.left, n.right = sides.right, sides.left
	return n
}

func newLeaves(key int64) *pair[numbers] {
	first, second := newNumbers(6+key%8, key), newNumbers(6+key>>1%8, key>>1)
	return &pair[numbers]{first, second}
}

func insert(root *node, key int64) *node {
	first, second := newLeaves(key>>24), newLeaves(key>>26)
	payload := &pair[pair[numbers]]{first, second}
	var left, right *node
	if root != nil {
		if root = splay(root, key); key < root.key {
			left, right = root.left, root
			root.left = nil
		} else {
			left, right = root, root.right
			root.right = nil
		}
	}
	return &node{left, right, payload, key}
}

func runSplay(_, scale int) result {
	var w watch
	var root *node
	var sum int64
	keys, steps := int64(splayKeys*scale), int64(splaySteps*scale)
	for i := range keys + steps {
		root = insert(root, randomBelow(math.MaxInt32)<<24|i)
		if i >= keys {
			gone := splay(root, randomBelow(math.MaxInt32)<<24)
			root = gone.right
			if gone.left != nil {
				root = splay(gone.left, gone.key)
				root.right = gone.right
			}
			first, second := gone.payload.first, gone.payload.second
			sum += first.first.first + first.second.first + second.first.first + second.second.first
		}
		if i%128 == 0 {
			w.read()
		}
	}
	return result{sum, w.longest, keys + steps}
}
