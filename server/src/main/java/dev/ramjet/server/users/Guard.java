package dev.ramjet.server.users;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.Password;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.users.Passwords.Attempt;
import dev.ramjet.server.users.Passwords.Verdict;
import dev.ramjet.storage.support.LogLimit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows a node's users, and signs them in. Any thread may use it, and no call blocks. */
public final class Guard implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

  /**
   * The counts are of passwords, since the start.
   *
   * @param slowed turned away unchecked, after too many wrong ones
   */
  public record Figures(int users, long right, long wrong, long slowed) {}

  private final boolean isConfigured;

  private final EpochClock wallClock;
  private final NanoClock monotonicClock;
  private final FairQueue slowWork = new FairQueue();
  private final Map<Verdict, Long> verdicts = new ConcurrentHashMap<>();
  private volatile @Nullable Membership membership;

  /** Only a cluster with TLS can be given users. */
  private volatile boolean awaitsUsers;

  private volatile Directory latest = new Directory(Catalog.EMPTY);

  // The thread of the slow work only
  private final LogLimit logLimit = new LogLimit();
  private @Nullable Passwords passwords;

  public Guard(NodeConfig config, EpochClock wallClock, NanoClock monotonicClock) {
    isConfigured = config.users() != null;
    awaitsUsers = !isConfigured && config.isClustered() && config.tls() != null;
    this.wallClock = wallClock;
    this.monotonicClock = monotonicClock;
  }

  /** Takes a single node's users from its file, since HTTP and JMX answer while the data loads. */
  public void recall(Catalog own) {
    latest = new Directory(own);
  }

  public void follow(Membership source) {
    membership = source;
  }

  /** Users count wherever they exist, so that one node's config cannot open a cluster up. */
  public boolean isOn() {
    return isConfigured || directory().hasUsers();
  }

  /** Whether it cannot tell yet if there are users. A request could wait until there are. */
  boolean awaitsUsers() {
    Membership source = membership;
    if (awaitsUsers && source != null && source.map().hasCatalog()) {
      awaitsUsers = false;
    }
    return awaitsUsers;
  }

  /** Changes whenever somebody's rights may have. */
  public int revision() {
    return directory().catalog().revision();
  }

  Directory directory() {
    Membership source = membership;
    Directory known = latest;
    return source == null || source.map().catalog().revision() == known.catalog().revision()
        ? known
        : refresh(source);
  }

  private synchronized Directory refresh(Membership source) {
    Catalog catalog = source.map().catalog();
    if (catalog.revision() != latest.catalog().revision()) {
      latest = latest.followedBy(catalog);
    }
    return latest;
  }

  /** For a password as it was typed. It fails as {@link DeniedException#refusalOf} explains. */
  public CompletableFuture<Void> signIn(Session session, String name, String password) {
    return verify(session, new Attempt(session.from(), name, password, true))
        .thenAccept(user -> enter(session, name, user.sessionKey()));
  }

  void enter(Session session, String name, String sessionKey) {
    session.become(name, sessionKey);
    if (!session.isAdmitted()) {
      session.become("", "");
      throw new DeniedException(
          ResultCode.ADDRESS_NOT_ALLOWED, "the user's roles do not allow this address");
    }
    slowWork.onSignedIn(session.from());
    session.onSignedIn();
  }

  /** An unknown user gets the answer of a wrong password, and no sooner. */
  CompletableFuture<User> verify(Session asker, Attempt attempt) {
    return slowWork.submit(
        asker,
        () -> {
          Optional<User> user = knownUsers().user(attempt.user());
          passwords = passwords == null ? new Passwords(monotonicClock) : passwords;
          Verdict verdict = passwords.check(attempt, user);
          verdicts.merge(verdict, 1L, Long::sum);
          if (verdict != Verdict.RIGHT) {
            slowWork.onFailed(attempt.from());
          }
          // A name that is nobody's may be a password in the wrong place.
          if (verdict == Verdict.WRONG && logLimit.admitsLine()) {
            LOG.warn(
                "wrong password for {} from {}",
                user.isPresent() ? "user " + attempt.user() : "an unknown user",
                attempt.from().getHostAddress());
          }
          return switch (verdict) {
            case RIGHT -> user.orElseThrow();
            case WRONG ->
                throw new DeniedException(
                    ResultCode.BAD_CREDENTIAL, "the user or the password is wrong");
            case SLOWED ->
                throw new DeniedException(
                    ResultCode.QUOTA_EXCEEDED, "too many wrong passwords; wait a few seconds");
          };
        });
  }

  Directory knownUsers() {
    Directory directory = directory();
    if (!directory.hasUsers()) {
      throw new DeniedException(
          ResultCode.PARTITION_UNAVAILABLE, "the node knows no users yet; its log says why");
    }
    return directory;
  }

  CompletableFuture<String> hash(Session asker, String credential) {
    if (!Password.isCredential(credential)) {
      throw new DeniedException(ResultCode.BAD_PASSWORD, "a new password is not a client's hash");
    }
    return slowWork.submit(asker, () -> Passwords.hash(credential));
  }

  public Figures figures() {
    return new Figures(
        directory().userNames().size(),
        verdicts.getOrDefault(Verdict.RIGHT, 0L),
        verdicts.getOrDefault(Verdict.WRONG, 0L),
        verdicts.getOrDefault(Verdict.SLOWED, 0L));
  }

  boolean isConfigured() {
    return isConfigured;
  }

  Membership membership() {
    return requireNonNull(membership);
  }

  EpochClock wallClock() {
    return wallClock;
  }

  NanoClock monotonicClock() {
    return monotonicClock;
  }

  @Override
  public void close() {
    slowWork.close();
  }
}
