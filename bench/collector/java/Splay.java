// SPDX-License-Identifier: MIT
final class Splay {
  private static final int KEYS = 200000, STEPS = 400000, PAYLOAD_DEPTH = 2;

  private record Pair(Object first, Object second) {}

  private static final class Node {
    Node left, right;
    Object payload;
    long key;
  }

  /** Its right has the smaller keys, and its left the greater. */
  private static final Node sides = new Node();

  private static Node splay(Node node, long key) {
    sides.left = sides.right = null;
    Node greatestSmaller = sides, leastGreater = sides;
    for (Node next; key != node.key; node = next)
      if (key < node.key) {
        if ((next = node.left) != null && key < next.key) {
          node.left = next.right;
          next.right = node;
          node = next;
        }
        if ((next = node.left) == null) break;
        leastGreater.left = node;
        leastGreater = node;
      } else {
        if ((next = node.right) != null && key > next.key) {
          node.right = next.left;
          next.left = node;
          node = next;
        }
        if ((next = node.right) == null) break;
        greatestSmaller.right = node;
        greatestSmaller = node;
      }
    greatestSmaller.right = node.left;
    leastGreater.left = node.right;
    node.left = sides.right;
    node.right = sides.left;
    return node;
  }

  private static Object newPayload(int depth, long key) {
    if (depth == 0) return Peer.newNumbers(6 + key % 8, key);
    Object first = newPayload(depth - 1, key), second = newPayload(depth - 1, key >> depth);
    return new Pair(first, second);
  }

  private static long addUp(Object payload) {
    return payload instanceof Pair pair
        ? addUp(pair.first) + addUp(pair.second)
        : ((long[]) payload)[0];
  }

  private static Node insert(Node root, long key) {
    Object payload = newPayload(PAYLOAD_DEPTH, key >> 24);
    Node left = null, right = null;
    if (root != null && key < (root = splay(root, key)).key) {
      left = root.left;
      right = root;
      root.left = null;
    } else if (root != null) {
      left = root;
      right = root.right;
      root.right = null;
    }
    Node node = new Node();
    node.left = left;
    node.right = right;
    node.payload = payload;
    node.key = key;
    return node;
  }

  static Peer.Result run(int scale) {
    Peer.Watch watch = new Peer.Watch();
    Node root = null;
    long sum = 0;
    int keys = KEYS * scale, steps = STEPS * scale;
    for (int i = 0; i < keys + steps; i++) {
      root = insert(root, Peer.randomBelow(Integer.MAX_VALUE) << 24 | i);
      if (i >= keys) {
        Node gone = splay(root, Peer.randomBelow(Integer.MAX_VALUE) << 24);
        root = gone.left != null ? splay(gone.left, gone.key) : gone.right;
        if (gone.left != null) root.right = gone.right;
        sum += addUp(gone.payload);
      }
      if (i % 128 == 0) watch.read();
    }
    return new Peer.Result(sum, watch.longest, keys + steps);
  }
}
