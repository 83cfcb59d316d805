package dev.ramjet.server.control;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.ramjet.cluster.control.Identity;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.server.membership.WholeFile;
import dev.ramjet.storage.device.OwnerOnly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node's cluster and its vote, kept in {@code control/identity.json} beside its Raft storage. */
final class IdentityFile implements Identity {
  /**
   * @param seated whether its Raft storage has held anything
   */
  private record Content(
      int version,
      long clusterId,
      Profile.@Nullable Vote vote,
      List<String> founders,
      boolean seated) {}

  private final Path folder;
  private final String nodeId;
  private final String clusterName;
  private volatile Content content;

  /**
   * Counts a start. A node that has been a voter stays one, wherever the seeds point now.
   *
   * @param devicesClusterIds the clusters that the node's devices name
   */
  IdentityFile(
      Path dataDir, String nodeId, String clusterName, boolean isSeed, Set<Long> devicesClusterIds)
      throws IOException {
    this.nodeId = nodeId;
    this.clusterName = clusterName;
    // Raft's log holds the catalog, whose session keys would let a reader sign in as anyone.
    folder = Files.createDirectories(dataDir.resolve("control"), OwnerOnly.FOLDER);
    Content found = read();
    Set<Long> clusterIds = new HashSet<>(devicesClusterIds);
    clusterIds.add(found.clusterId());
    clusterIds.remove(0L);
    if (clusterIds.size() > 1) {
      throw new IOException(
          "its devices and "
              + folder
              + " are not all from one cluster; move away those that are not from this one");
    }
    Profile.Vote vote = found.vote();
    boolean keepsVote =
        vote != null && (!found.seated() || Files.isDirectory(raftFolderOf(vote.id())));
    content =
        new Content(
            ControlCodec.FORMAT_VERSION,
            clusterIds.stream().findAny().orElse(0L),
            keepsVote
                ? new Profile.Vote(requireNonNull(vote).id(), vote.starts() + 1)
                : isSeed || vote != null ? newVote() : null,
            found.founders(),
            keepsVote && found.seated());
    write(content);
  }

  private Path file() {
    return folder.resolve("identity.json");
  }

  private Content read() throws IOException {
    if (!Files.exists(file())) {
      return new Content(ControlCodec.FORMAT_VERSION, 0, null, List.of(), false);
    }
    try {
      Content found = new Gson().fromJson(Files.readString(file()), Content.class);
      if (found != null && found.version() == ControlCodec.FORMAT_VERSION) {
        return found;
      }
    } catch (JsonParseException e) {
      throw unreadable(e);
    }
    throw unreadable(null);
  }

  private IOException unreadable(@Nullable Exception cause) {
    return new IOException(
        "%s is damaged or from another release; run that release or, if a majority of the voters is intact, delete %s to rejoin as a new one"
            .formatted(file(), folder),
        cause);
  }

  private void write(Content next) throws IOException {
    WholeFile.replace(file(), new Gson().toJson(next));
    content = next;
  }

  private synchronized void change(UnaryOperator<Content> change) {
    try {
      write(change.apply(content));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file(), e);
    }
  }

  private Profile.Vote newVote() {
    return new Profile.Vote(
        nodeId + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong()), 1);
  }

  Path raftFolderOf(String voterId) {
    return folder.resolve("raft-" + voterId);
  }

  @Override
  public List<String> founders() {
    return content.founders();
  }

  void onSeated() {
    if (!content.seated()) {
      change(now -> new Content(now.version(), now.clusterId(), now.vote(), now.founders(), true));
    }
  }

  @Override
  public String clusterName() {
    return clusterName;
  }

  @Override
  public long clusterId() {
    return content.clusterId();
  }

  @Override
  public void adopt(long clusterId, List<String> founders) {
    change(now -> new Content(now.version(), clusterId, now.vote(), founders, false));
  }

  @Override
  public Profile.@Nullable Vote vote() {
    return content.vote();
  }

  @Override
  public void renewVote() {
    change(now -> new Content(now.version(), now.clusterId(), newVote(), now.founders(), false));
  }
}
