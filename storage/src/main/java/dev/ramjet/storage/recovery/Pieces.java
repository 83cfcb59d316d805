package dev.ramjet.storage.recovery;

import dev.ramjet.storage.index.ShardIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.agrona.collections.IntArrayList;

/**
 * Cuts the tail into pieces that fit the heap, and groups them into passes that fit the memory. A
 * piece is a partition or, of a large one, a span of its tags. A node of a large cluster has few
 * partitions, each with hundreds of millions of keys.
 */
final class Pieces {
  /**
   * One of a partition's {@code spans} equal spans of tags. It starts where the one before ends.
   */
  record Piece(int partition, long spans, long endTag, int pass) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final int[] firstOfPartition;
  private final IntArrayList firstOfPass = new IntArrayList();

  Pieces(int partitionCount, IntToLongFunction bytesOfPartition, long pieceBytes, long passBytes) {
    firstOfPartition = new int[partitionCount + 1];
    firstOfPass.addInt(0);
    long bytesInPass = 0;
    for (int partition = 0; partition < partitionCount; partition++) {
      long bytes = bytesOfPartition.applyAsLong(partition);
      long spans = Math.max(1, Math.ceilDiv(bytes, pieceBytes));
      for (int span = 1; span <= spans; span++) {
        if (bytesInPass + bytes / spans > passBytes) {
          firstOfPass.addInt(pieces.size());
          bytesInPass = 0;
        }
        bytesInPass += bytes / spans;
        long endTag = Math.ceilDiv(span * ShardIndex.END_OF_TAGS, spans);
        pieces.add(new Piece(partition, spans, endTag, firstOfPass.size() - 1));
      }
      firstOfPartition[partition + 1] = pieces.size();
    }
    firstOfPass.addInt(pieces.size());
  }

  int count() {
    return pieces.size();
  }

  Piece get(int number) {
    return pieces.get(number);
  }

  int numberOf(int partition, long tag) {
    int spans = firstOfPartition[partition + 1] - firstOfPartition[partition];
    return firstOfPartition[partition] + (int) (tag * spans / ShardIndex.END_OF_TAGS);
  }

  int passes() {
    return firstOfPass.size() - 1;
  }

  /** The first piece of a pass, which is also where the one before ends. */
  int firstOf(int pass) {
    return firstOfPass.getInt(pass);
  }
}
