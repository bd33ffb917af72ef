// SPDX-License-Identifier: MIT
import java.util.Locale;

/** The workloads of the folder above, in Java: Peer WORKLOAD THREADS SCALE. */
final class Peer {
  record Result(long checksum, long stall, long operations) {}

  static final class Watch {
    private long last;
    long longest;

    void read() {
      long now = System.nanoTime();
      if (last != 0) longest = Math.max(longest, now - last);
      last = now;
    }
  }

  private static long randomState = 1;

  static long randomBelow(long limit) {
    randomState = randomState * 6364136223846793005L + 1442695040888963407L;
    return (randomState >>> 33) % limit;
  }

  static long[] newNumbers(long count, long value) {
    long[] numbers = new long[(int) count];
    for (int i = 0; i < count; i += 8) numbers[i] = value;
    return numbers;
  }

  public static void main(String[] arguments) throws InterruptedException {
    int threads = Integer.parseInt(arguments[1]), scale = Integer.parseInt(arguments[2]);
    Result result =
        switch (arguments[0]) {
          case "trees" -> Trees.run(threads, scale);
          case "splay" -> Splay.run(scale);
          case "cache" -> Cache.run(scale);
          default -> throw new IllegalArgumentException("no workload " + arguments[0]);
        };
    System.out.printf(
        Locale.ROOT, "%d %.2f %d%n", result.checksum, result.stall / 1e6, result.operations);
  }
}
