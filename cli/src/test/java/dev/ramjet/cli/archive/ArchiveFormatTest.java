package dev.ramjet.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.cluster.stream.Version;
import dev.ramjet.server.record.BodyValidator;
import dev.ramjet.server.transfer.Cursor;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pins the files' bytes, which later releases must go on reading. */
class ArchiveFormatTest {
  private static final Stamp STAMP = new Stamp(3, 0x0405);
  private static final BitSet SOME = BitSet.valueOf(new byte[] {5});
  private static final Marks MARKS = new Marks(new TreeMap<>(Map.of(STAMP, SOME)));

  private static final String MARKS_BYTES = "01000000 03000000 0504000000000000 01000000 05";

  @TempDir private Path folder;

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replaceAll("#.*|\\s", ""));
  }

  private static void assertHolds(Path file, String hex) throws IOException {
    assertThat(HexFormat.of().formatHex(Files.readAllBytes(file)))
        .isEqualTo(HexFormat.of().formatHex(bytes(hex)));
  }

  @Test
  void manifest() throws IOException {
    Cursor cursor = new Cursor(STAMP, new LogWalk.Position(9, List.of(8L)));
    Manifest manifest =
        new Manifest(
            0x11,
            Instant.ofEpochMilli(0x22),
            Set.of(0x33L),
            2,
            List.of(new Manifest.Space("n", "s", 7, MARKS)),
            List.of(new Manifest.Part(1, "n", SOME, new BlockFile(1, 2, 0x44, 0x55))),
            List.of(
                new Manifest.Pass(
                    new Lane(0x33, "n", 1),
                    SOME,
                    cursor,
                    6,
                    BlockFile.empty(2, 3),
                    BlockFile.empty(2, 4))),
            List.of("i"));
    Archive archive = new Archive(folder);
    archive.create(2);

    archive.save(2, manifest);

    assertHolds(
        folder.resolve("backup-000002/manifest"),
        """
        524a4241434b5550 01000000                        # signature
        1100000000000000 01 2200000000000000             # id, taken at
        01000000 3300000000000000 0200000000000000       # runs, lost records
        01000000 01000000 6e 01000000 73 0700000000000000 %s # namespaces
        01000000 01000000 01000000 6e 01000000 05        # parts
          01000000 02000000 4400000000000000 55000000
        01000000 3300000000000000 01000000 6e 01000000 01000000 05 # passes
          01 03000000 0504000000000000 0900000000000000 01000000 0800000000000000
          0600000000000000
          02000000 03000000 0000000000000000 00000000
          02000000 04000000 0000000000000000 00000000
        01000000 01000000 69                             # indexes
        fcc7e882
        """
            .formatted(MARKS_BYTES));
    assertThat(archive.manifest(2)).contains(manifest);
  }

  @Test
  void journal() throws IOException {
    Journal journal = new Journal(0x11, Set.of(0x33L), 5, new TreeMap<>(Map.of("n", MARKS)));
    Archive archive = new Archive(folder);

    archive.saveJournal(0x33, journal);

    assertHolds(
        folder.resolve("restore-0000000000000033"),
        """
        524a524553554d45 01000000 1100000000000000 01000000 3300000000000000
        0500000000000000 01000000 01000000 6e %s 8e9f2d2c
        """
            .formatted(MARKS_BYTES));
    assertThat(archive.journals()).isEqualTo(Map.of(0x33L, journal));
  }

  /** What zstd makes of the same bytes may change, so the file is pinned by reading it. */
  @Test
  void blocks() throws IOException {
    byte[] file =
        bytes(
            """
            524a424c4f434b53 01000000                # signature
            721fbc2c 00000000 4b000000 42000000      # block
            28b52ffd 20 42 110200                    # a zstd frame of one raw block
            0102030405060708090a0b0c0d0e0f1011121314 # digest
            00 00 00000003 0000000000000405          # kind, flags, stamp
            0007 00000064 0000000000000022 01 73     # generation, expiry, updated at, set
            0000000c 02 0001 00000005 01030001 62    # a body with one bin, an empty text
            """);
    Archive archive = new Archive(folder);
    archive.create(1);
    Files.write(folder.resolve("backup-000001/000002.blocks"), file);
    int checksum = Unpooled.wrappedBuffer(file).getIntLE(12);
    ByteBuf plain = Unpooled.directBuffer();

    try (BlockReader reader = archive.read(new BlockFile(1, 2, file.length, checksum));
        Block block = new Block()) {
      assertThat(reader.next(block)).isTrue();
      block.expandInto(plain);
      assertThat(reader.next(block)).isFalse();
    }

    Version version = new Version().read(plain);
    assertThat(version.key()).hasToString("0102030405060708090a0b0c0d0e0f1011121314");
    assertThat(version.kind()).isEqualTo(RecordKind.VALUE);
    assertThat(version.stamp()).isEqualTo(STAMP);
    assertThat(List.of(version.isExpiredAt(99), version.isExpiredAt(100)))
        .containsExactly(false, true);
    assertThat(version.updatedAtMillis()).isEqualTo(0x22);
    assertThat(version.setName().getStringWithoutLengthAscii(0, 1)).isEqualTo("s");
    assertThat(new BodyValidator().isValid(plain, plain.writerIndex() - 12, version.bodyBytes()))
        .isTrue();
    plain.release();
  }

  @Test
  void aLaterFormatIsRefusedByName() throws IOException {
    Archive archive = new Archive(folder);
    archive.create(1);
    SealedFile.write(
        folder.resolve("backup-000001/manifest"), new Signature("RJBACKUP", 2), _ -> {});

    assertThatThrownBy(() -> archive.manifest(1)).hasMessageContaining("has format 2");
  }
}
