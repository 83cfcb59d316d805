package dev.ramjet.storage.format;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.support.NativeBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pins each stored layout to bytes that were worked out from its diagram, a group for each field.
 * If one of these fails, existing devices can no longer be read: raise the format version.
 */
class FormatTest {
  private static final long SEAL = 0x5ea1;
  private static final long USE = 3L << 36 | 7;
  private static final int RECORD_OFFSET = 1152;
  private static final SegmentHeader HEADER =
      new SegmentHeader(SegmentHeader.Role.LOG, 2, 4, USE, new Stamp(2, 0x99));
  private static final Digest KEY =
      new Digest().set(0x0807060504030201L, 0x100f0e0d0c0b0a09L, 0x14131211);
  private static final DirectBuffer SET = new UnsafeBuffer("set".getBytes(UTF_8));

  private final NativeBuffer block = NativeBuffer.zeroed(BLOCK_BYTES);
  private final NativeBuffer recordBytes = new NativeBuffer(BLOCK_BYTES);

  @AfterEach
  void freeMemory() {
    CloseHelper.closeAll(block, recordBytes);
  }

  private static void assertBytes(DirectBuffer buffer, int at, String hexFields) {
    String expected = hexFields.replaceAll("\\s", "");
    byte[] actual = new byte[expected.length() / 2];
    buffer.getBytes(at, actual);
    assertThat(HexFormat.of().formatHex(actual)).isEqualTo(expected);
  }

  private StoredRecord start(RecordKind kind, int bodyBytes) {
    recordBytes.setMemory(0, BLOCK_BYTES, (byte) -1);
    StoredRecord record = new StoredRecord().wrap(recordBytes, 0);
    record.start(kind, KEY, SET, bodyBytes);
    record.setVersion(9, 0x010203040506L);
    record.label().add(Label.SHADOWS);
    record.label().setExpiresAtSeconds(0x11223344);
    record.label().setStamp(2, 3, 0x0a0b0c0d0e0fL);
    record.label().setReplaces(0x123450);
    return record;
  }

  private StoredRecord value() {
    StoredRecord record = start(RecordKind.VALUE, 4);
    record.body().putBytes(0, "body".getBytes(UTF_8));
    record.finish(recordBytes, SEAL, RECORD_OFFSET);
    return record;
  }

  private StoredRecord copiedTombstone() {
    StoredRecord record = start(RecordKind.TOMBSTONE, StoredRecord.HORIZON_BYTES);
    record.label().add(Label.COPY);
    record.setHorizon(USE);
    record.finish(recordBytes, SEAL, RECORD_OFFSET);
    return record;
  }

  @Test
  void aValue() {
    value();

    assertBytes(
        recordBytes,
        0,
        """
        50a1c0df 060504030201 0900 0102030405060708090a0b0c0d0e0f1011121314 440000 08
        44332211 03000000 0f0e0d0c0b0a0000 503412000000 0200 03 736574 626f6479 000000000000000000000000
        """);
  }

  @Test
  void aTombstone() {
    copiedTombstone();

    assertBytes(
        recordBytes,
        0,
        """
        5c9e35c2 060504030201 0900 0102030405060708090a0b0c0d0e0f1011121314 480000 19
        44332211 03000000 0f0e0d0c0b0a0000 503412000000 0200 03 736574 0700000030000000
        """);
  }

  @Test
  void aRecordIsIntactOnlyInItsOwnPlaceAndUse() {
    StoredRecord record = value();

    assertThat(record.wrapIfIntact(recordBytes, 0, BLOCK_BYTES, SEAL, RECORD_OFFSET)).isTrue();
    assertThat(record.wrapIfIntact(recordBytes, 0, BLOCK_BYTES, SEAL, RECORD_OFFSET + 16))
        .isFalse();
    assertThat(record.wrapIfIntact(recordBytes, 0, BLOCK_BYTES, ~SEAL, RECORD_OFFSET)).isFalse();
  }

  @Test
  void theStoredNumbersOfKindsRolesAndFlags() {
    assertThat(Arrays.toString(RecordKind.values()))
        .isEqualTo("[VALUE, TOMBSTONE, TRUNCATION, DAMAGED]");
    assertThat(Arrays.toString(SegmentHeader.Role.values())).isEqualTo("[ERASED, LOG, EXTENT]");
    assertThat(List.of(Label.SPANS, Label.SHADOWS, Label.COPY, Label.ALL_SETS, Label.DROP))
        .containsExactly(4, 8, 16, 32, 64);
  }

  @Test
  void anExtentList() {
    ExtentList list = new ExtentList(new UnsafeBuffer(block, 0, 40));
    list.start(0x90000, 2);
    list.set(0, USE, 0x0a0b0c0d);
    list.set(1, USE + 1, 0x01020304);

    assertBytes(block, 0, "00000900 0200 0700000030000000 0d0c0b0a 0800000030000000 04030201");
    assertThat(list.restBytes()).isEqualTo(10);
  }

  @Test
  void aBatchHeader() {
    BatchHeader header = new BatchHeader().wrap(block, 0);
    header.start(5);
    header.add(value().label());
    header.finish(block, 208, SEAL, Geometry.FIRST_BATCH_OFFSET);

    assertBytes(
        block,
        0,
        """
        03a9c6b6 d0000000 050000000000 0100 0102030405060708090a0b0c0d0e0f1011121314
        440000 08 44332211 03000000 0f0e0d0c0b0a0000 503412000000 0200 03 736574
        """);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 512})
  void aSegmentHeaderAndItsErasure(int copy) {
    HEADER.write(block, 0, SEAL);
    assertBytes(block, copy, "fb6d58e7 01 02 04 00 0700000030000000 02000000 9900000000000000");
    assertThat(SegmentHeader.read(block, SEAL)).isEqualTo(HEADER);

    HEADER.writeErasure(block, SEAL);
    assertBytes(block, copy, "69cd981a 00 00 00 00 0700000030000000 00000000 0000000000000000");
  }

  @Test
  void aSummaryAndItsTrailer() {
    try (Summary summary = new Summary()) {
      summary.add(RECORD_OFFSET, copiedTombstone().label(), USE);
      SegmentTrailer trailer = summary.finish(HEADER, 5, SEAL);

      assertBytes(
          summary.footer(),
          0,
          """
          800400 0102030405060708090a0b0c0d0e0f1011121314 480000 19 44332211 03000000
          0f0e0d0c0b0a0000 503412000000 0200 03 736574
          """);
      assertBytes(
          summary.footer(),
          BLOCK_BYTES - 68,
          """
          9cddbd45 01 02 04 00 0700000030000000 02000000 9900000000000000
            37000000 dd21d420 0500000000000000 87000000
            0700000030000000 03000000 0f0e0d0c0b0a0000
          """);
      assertThat(SegmentTrailer.read(summary.footer(), BLOCK_BYTES, SEAL)).isEqualTo(trailer);
    }
  }

  @Test
  void aSuperblock() {
    Superblock superblock =
        new Superblock(
            6,
            new Superblock.Identity(0x1234, "test", "A1", new Geometry(256 << 10), 4096, 1),
            new Superblock.State(
                3,
                1_000_000,
                0x55,
                new Superblock.CheckpointRef(0x77, 1, 2),
                List.of(new Superblock.DeviceSize(9, 8), new Superblock.DeviceSize(7, 6)),
                List.of(5L)));
    superblock.write(block);

    assertBytes(
        block,
        0,
        """
        117c9676 01000000 52414d4a45544456 0600000000000000 3412000000000000 00000400
        00100000 01000000 03000000 40420f0000000000 02000000 01000000 04 74657374
        """);
    assertBytes(block, 128, "02 4131");
    assertBytes(block, 192, "5500000000000000");
    assertBytes(block, 208, "7700000000000000 01000000 02000000");
    assertBytes(block, 512, "09000000 08000000 07000000 06000000");
    assertBytes(block, 1024, "0500000000000000");
    assertThat(Superblock.read(block, 0)).isEqualTo(superblock);
  }

  @Test
  void aPartitionTable() {
    PartitionTable table =
        new PartitionTable(List.of(new PartitionTable.Entry(2, new Stamp(3, 0x99))));
    table.write(block, 0x1234);
    assertBytes(block, 0, "61309905 0200 03000000 9900000000000000");
    assertThat(PartitionTable.read(block, 1, 0x1234)).isEqualTo(table);
  }

  @Test
  void aDictionary() {
    try (NativeBuffer slot = new NativeBuffer(Dictionary.SLOT_BYTES)) {
      Dictionary dictionary = new Dictionary(new byte[] {1, 2, 3});
      dictionary.write(slot, 5, 0x1234);

      assertBytes(slot, 0, "39cf19b6 03000000 01020300");
      assertThat(dictionary.id()).isEqualTo(0xf130f21f);
      assertThat(Dictionary.read(slot, 5, 0x1234).contents()).containsExactly(1, 2, 3);
      assertThat(Dictionary.read(slot, 6, 0x1234)).isNull();
      assertThat(Dictionary.positionOf(5, 1)).isEqualTo(592 << 10);
      assertThat(Dictionary.positionOf(Dictionary.SLOTS, 1))
          .isEqualTo(Geometry.FIRST_SEGMENT_POSITION);
    }
  }

  @Test
  void aPackedBody() {
    block.putShort(100, (short) 0x2211);

    assertThat(PackedBody.writeBefore(block, 100, 2, PackedBody.ZSTD, 200, 0x77)).isEqualTo(89);
    assertBytes(block, 89, "000000 02 c80000 77000000 1122");
  }

  @Test
  void anIndexEntry() {
    block.putLong(
        0, IndexEntry.key(IndexEntry.tagOf(KEY, IndexEntry.TAG_BITS), 5, value().label()));
    block.putLong(8, IndexEntry.place(0x123450, 1_000_060, 1_000_000));

    assertBytes(block, 0, "28a000b489f67f74 7c425f3412000000");
  }

  @Test
  void anEntrysSizeIsRoundedUpByLittle() {
    for (int bytes = 1; bytes <= new Geometry(8 << 20).maxInlineBytes(); bytes += 1 + bytes / 500) {
      assertThat(IndexEntry.sizeBound(IndexEntry.key(0, 0, bytes, 0)))
          .isBetween(bytes, bytes + bytes / 64 + 15);
    }
  }

  @Test
  void anEntrysExpiryIsExactWhenNearAndNeverEarly() {
    long now = 600_000_000;
    for (long ttl = 1; ttl < 1L << 31; ttl += 1 + ttl / 7) {
      long expiry = IndexEntry.expiredBySeconds(IndexEntry.place(16, now + ttl, now), now);
      assertThat(expiry - now).isBetween(ttl, ttl <= 36 * 3600 ? ttl : ttl + 8191);
    }
  }

  @Test
  void anIndexPage() {
    IndexPage page = new IndexPage().wrap(block.addressOffset());
    page.start();
    page.addPosition(
        38,
        1_000_000,
        new LogPosition(USE, new LogPosition.Cut(USE, 4096), new LogPosition.Cut(USE - 1, 8192)));
    page.add(IndexPage.Section.SET, 5, 3).putBytes(0, SET, 0, 3);
    page.add(IndexPage.Section.ENTRIES, 513, IndexEntry.BYTES);
    page.putEntry(0, 0x1111, 0x2222);
    page.add(IndexPage.Section.END, 0, 0);
    IndexPage.finish(block, 0, IndexPage.fileId(0x77, 1), 2);

    assertBytes(
        block,
        0,
        """
        b7ce606d 0100 6300 00 00 2600 28000000 40420f0000000000 0700000030000000
        0700000030000000 00100000 0600000030000000 00200000 01 00 0500 03000000 736574 02
        00 0102 10000000 1111000000000000 2222000000000000 03 00 0000 00000000
        """);
  }
}
