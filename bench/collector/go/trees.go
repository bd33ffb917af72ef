// SPDX-License-Identifier: MIT

package main

const (
	keptDepth     = 19
	nodesPerDepth = 16 << 20
	watchedDepth  = 8
	depths        = 7
)

type tree struct {
	left, right *tree
	value       int64
}

func fromLeaves(w *watch, depth int) *tree {
	if depth == 0 {
		return &tree{value: 1}
	}
	if depth == watchedDepth {
		w.read()
	}
	left, right := fromLeaves(w, depth-1), fromLeaves(w, depth-1)
	return &tree{left, right, int64(depth)}
}

func (t *tree) grow(w *watch, depth int) {
	if depth == 0 {
		return
	}
	if depth == watchedDepth {
		w.read()
	}
	t.left, t.right = &tree{value: int64(depth)}, &tree{value: 2}
	t.left.grow(w, depth-1)
	t.right.grow(w, depth-1)
}

func (t *tree) addUp(w *watch, depth int) int64 {
	if depth == watchedDepth {
		w.read()
	}
	if t.left == nil {
		return t.value
	}
	return t.value + t.left.addUp(w, depth-1) + t.right.addUp(w, depth-1)
}

func buildBothWays(w *watch, depth int) int64 {
	root := &tree{value: 3}
	root.grow(w, depth)
	sum := root.addUp(w, depth)
	return sum + fromLeaves(w, depth).addUp(w, depth)
}

func buildTrees(nodes, scale int) result {
	var w watch
	var sum int64
	kept := make([]*tree, scale)
	for i := range kept {
		kept[i] = fromLeaves(&w, keptDepth)
	}
	for depth := 4; depth <= 16; depth += 2 {
		for i := range nodes >> (depth + 2) {
			sum += buildBothWays(&w, depth)
			if depth < watchedDepth && i%8 == 0 {
				w.read()
			}
		}
	}
	for _, one := range kept {
		sum += one.addUp(&w, keptDepth)
	}
	return result{sum, w.longest, int64(depths*nodes + scale<<(keptDepth+1))}
}

func runTrees(threads, scale int) result {
	results := make(chan result)
	for range threads {
		go func() { results <- buildTrees(nodesPerDepth/threads, scale) }()
	}
	var all result
	for range threads {
		one := <-results
		all = result{all.checksum + one.checksum, max(all.stall, one.stall), all.operations + one.operations}
	}
	return all
}
