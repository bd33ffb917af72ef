// SPDX-License-Identifier: MIT
final class Trees extends Thread {
  private static final int KEPT_DEPTH = 19, NODES_PER_DEPTH = 16 << 20;
  private static final int WATCHED_DEPTH = 8, DEPTHS = 7;

  private static final class Node {
    Node left, right;
    final long value;

    Node(Node left, Node right, long value) {
      this.left = left;
      this.right = right;
      this.value = value;
    }
  }

  private final int nodesPerDepth, scale;
  private Peer.Watch watch;
  private long sum;

  private Trees(int nodesPerDepth, int scale) {
    this.nodesPerDepth = nodesPerDepth;
    this.scale = scale;
  }

  private Node fromLeaves(int depth) {
    if (depth == 0) return new Node(null, null, 1);
    if (depth == WATCHED_DEPTH) watch.read();
    Node left = fromLeaves(depth - 1), right = fromLeaves(depth - 1);
    return new Node(left, right, depth);
  }

  private void grow(Node node, int depth) {
    if (depth == 0) return;
    if (depth == WATCHED_DEPTH) watch.read();
    node.left = new Node(null, null, depth);
    node.right = new Node(null, null, 2);
    grow(node.left, depth - 1);
    grow(node.right, depth - 1);
  }

  private long addUp(Node node, int depth) {
    if (depth == WATCHED_DEPTH) watch.read();
    if (node.left == null) return node.value;
    return node.value + addUp(node.left, depth - 1) + addUp(node.right, depth - 1);
  }

  private long buildBothWays(int depth) {
    Node root = new Node(null, null, 3);
    grow(root, depth);
    long first = addUp(root, depth);
    return first + addUp(fromLeaves(depth), depth);
  }

  @Override
  public void run() {
    watch = new Peer.Watch();
    Node[] kept = new Node[scale];
    for (int i = 0; i < scale; i++) kept[i] = fromLeaves(KEPT_DEPTH);
    long own = 0;
    for (int depth = 4; depth <= 16; depth += 2)
      for (int i = 0; i < nodesPerDepth >> (depth + 2); i++) {
        own += buildBothWays(depth);
        if (depth < WATCHED_DEPTH && i % 8 == 0) watch.read();
      }
    for (Node one : kept) own += addUp(one, KEPT_DEPTH);
    sum = own;
  }

  static Peer.Result run(int threads, int scale) throws InterruptedException {
    Trees[] jobs = new Trees[threads];
    for (int i = 0; i < threads; i++) {
      jobs[i] = new Trees(NODES_PER_DEPTH / threads, scale);
      jobs[i].start();
    }
    long checksum = 0, stall = 0;
    for (Trees job : jobs) {
      job.join();
      checksum += job.sum;
      stall = Math.max(stall, job.watch.longest);
    }
    long kept = (long) threads * scale << (KEPT_DEPTH + 1);
    return new Peer.Result(checksum, stall, (long) DEPTHS * NODES_PER_DEPTH + kept);
  }
}
