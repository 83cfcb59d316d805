package dev.ramjet.storage.inspection;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.compression.StoredSlot;
import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.format.ExtentList;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.inspection.Report.Finding;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.SpacePlan;
import dev.ramjet.storage.recovery.DeviceSet;
import dev.ramjet.storage.recovery.SegmentSurvey;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import org.agrona.CloseHelper;
import org.agrona.collections.MutableBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads every segment that is in use, and checks each record against its checksum. It finds the
 * segments just as a start does, so what a crash leaves behind, such as a torn last batch, is not
 * taken for damage.
 */
public final class Inspection implements AutoCloseable {
  private static final int MOST_FINDINGS = 100_000;

  private final DeviceSet devices;
  private final Geometry geometry;
  private final SegmentSurvey survey;
  private final Suspects suspects;
  private final NativeBuffer bytes;
  private final NativeBuffer extentBytes;
  private final WaitingDiskQueue disk = new WaitingDiskQueue(Runnable::run);
  private final StoredRecord record = new StoredRecord();
  private final Map<Long, Segment> extentsByUse = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Set<Integer> dictionaryIds = new HashSet<>(Set.of(Dictionary.NONE.id()));
  private final PackedBody packed = new PackedBody();
  private long unlisted;
  private long versions;
  private long deletes;
  private long checkedBytes;
  private LongConsumer progress = _ -> {};

  private Inspection(DeviceSet devices) {
    this.devices = devices;
    geometry = devices.geometry();
    survey =
        new SegmentSurvey(
            devices,
            segment ->
                note(
                    true,
                    segment,
                    "a segment has lost records, and nothing says whose; the node starts only with --accept-loss"));
    suspects = new Suspects(devices.superblock());
    bytes = new NativeBuffer(geometry.segmentBytes());
    extentBytes = new NativeBuffer(geometry.segmentBytes());
  }

  /**
   * Finds the segments of a namespace.
   *
   * @param nodeId null for whichever node wrote the devices
   * @throws IOException if a node could not start from them, whatever the records
   */
  public static Inspection begin(List<Device> devices, String namespace, @Nullable String nodeId)
      throws IOException {
    Inspection inspection = new Inspection(DeviceSet.ofStopped(devices, namespace, nodeId));
    try {
      inspection.findSegments();
      return inspection;
    } catch (IOException | RuntimeException e) {
      inspection.close();
      throw e;
    }
  }

  private void findSegments() throws IOException {
    Superblock superblock = devices.superblock();
    SegmentPool pool =
        new SegmentPool(
            new SpacePlan(geometry, 1),
            superblock.identity().storeId(),
            superblock.state().epoch(),
            devices.devices(),
            () -> {});
    try (ExecutorService readers = Executors.newCachedThreadPool()) {
      survey.run(devices, pool, readers);
    }
    survey.extents().forEach(extent -> extentsByUse.put(extent.use(), extent));
  }

  /** About how many {@link #run} will report. */
  public long bytesToRead() {
    return (long) (survey.log().size() + survey.extents().size()) * geometry.segmentBytes();
  }

  /**
   * Checks it all.
   *
   * @param progress hears of each run of bytes that has been read
   */
  public Report run(LongConsumer progress) throws IOException {
    this.progress = progress;
    checkSuperblocks();
    checkDictionaries();
    for (Segment segment : survey.log()) {
      if (read(segment, bytes)) {
        check(segment);
      } else {
        note(true, segment, "the device cannot read a segment");
      }
    }
    if (!suspects.isEmpty()) {
      for (Segment segment : survey.log()) {
        survey.forEachRecord(segment, entry -> suspects.weigh(segment, entry));
      }
    }
    findings.addAll(suspects.findings());
    findings.sort(Comparator.comparing(Finding::costsData).reversed());
    return new Report(
        devices.superblock().identity().nodeId(),
        checkedBytes,
        versions,
        deletes,
        List.copyOf(findings),
        unlisted);
  }

  private void checkSuperblocks() throws IOException {
    int written = devices.superblock().state().devices().size();
    for (Device device : devices.devices().subList(0, written)) {
      device.read(0, bytes, 0, Superblock.COPIES * BLOCK_BYTES);
      for (int at = 0; at < Superblock.COPIES * BLOCK_BYTES; at += BLOCK_BYTES) {
        if (!Superblock.isIntact(bytes, at)) {
          findings.add(
              new Finding(
                  false,
                  device.name(),
                  at,
                  null,
                  null,
                  "one of the two superblocks is damaged; a start mends it"));
        }
      }
    }
  }

  private void checkDictionaries() throws IOException {
    Device device = devices.devices().getFirst();
    for (StoredSlot slot : StoredSlot.readAll(device, devices.superblock().identity().storeId())) {
      String what = "both copies of a compression dictionary are damaged";
      if (slot.dictionary() != null) {
        dictionaryIds.add(slot.dictionary().id());
        what = "one of a compression dictionary's two copies is damaged or torn; a start mends it";
      }
      if (!slot.badCopies().isEmpty()) {
        findings.add(
            new Finding(false, device.name(), slot.badCopies().getFirst(), null, null, what));
      }
    }
  }

  /** Blocks that the device cannot read become zeroes, as they do for a node. */
  private boolean read(Segment segment, NativeBuffer into) {
    checkedBytes += geometry.segmentBytes();
    progress.accept(geometry.segmentBytes());
    MutableBoolean succeeded = new MutableBoolean();
    BadBlocks.readAround(
        disk,
        segment.device(),
        segment.position(),
        into,
        0,
        geometry.segmentBytes(),
        failure -> succeeded.set(failure == null));
    disk.completeAll();
    return succeeded.get();
  }

  private void check(Segment segment) throws IOException {
    if (SegmentHeader.read(bytes, segment.placeSeal()) == null) {
      note(false, segment, "a segment's header is damaged; its trailer stands in");
    }
    SegmentTrailer trailer = SegmentTrailer.read(bytes, bytes.capacity(), segment.placeSeal());
    if (trailer != null && trailer.header().equals(segment.header())) {
      try (Summary stored = Summary.read(bytes, bytes.capacity(), trailer)) {
        if (stored == null) {
          note(false, segment, "a segment's summary is damaged or torn; its records stand in");
        }
      }
    }
    survey.forEachRecord(segment, entry -> check(segment, entry));
  }

  private void check(Segment segment, Summary entry) {
    Label label = entry.label();
    if (label.kind().deletes()) {
      deletes++;
    } else {
      versions++;
    }
    if (!record.wrapIfIntact(
        bytes, entry.offset(), bytes.capacity(), segment.seal(), entry.offset())) {
      suspect(segment, entry, Suspects.Harm.BAD_CHECKSUM);
    } else if (label.kind() == RecordKind.DAMAGED) {
      suspect(segment, entry, Suspects.Harm.LOST_EARLIER);
    } else if (label.has(Label.SPANS)) {
      extentsHarm(new ExtentList(record.body())).ifPresent(harm -> suspect(segment, entry, harm));
    } else if (label.has(Label.PACKED)
        && !dictionaryIds.contains(packed.wrap(record.body()).dictionaryId())) {
      suspect(segment, entry, Suspects.Harm.DICTIONARY_GONE);
    }
  }

  private Optional<Suspects.Harm> extentsHarm(ExtentList list) {
    int left = list.wholeBodyBytes() - list.restBytes();
    for (int i = 0; i < list.count(); i++) {
      Segment extent = extentsByUse.get(list.use(i));
      int length = Math.min(left, geometry.extentPayloadBytes());
      left -= length;
      if (extent == null) {
        return Optional.of(Suspects.Harm.EXTENT_GONE);
      } else if (!read(extent, extentBytes)
          || extentBytes.crc32c(BLOCK_BYTES, length) != list.crc32c(i)) {
        return Optional.of(Suspects.Harm.BAD_EXTENT);
      }
    }
    return Optional.empty();
  }

  private void suspect(Segment segment, Summary entry, Suspects.Harm harm) {
    if (harm.isDamage() && suspects.damageCount() >= MOST_FINDINGS) {
      unlisted++;
    } else {
      suspects.add(segment, entry, harm);
    }
  }

  private void note(boolean costsData, Segment segment, String what) {
    findings.add(
        new Finding(costsData, segment.device().name(), segment.position(), null, null, what));
  }

  @Override
  public void close() {
    CloseHelper.closeAll(survey, bytes, extentBytes);
  }
}
