package dev.ramjet.server.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Privilege.Kind;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import java.net.InetAddress;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Who is at the other end of one connection. It looks the user up again whenever the catalog has
 * changed, so a right that is revoked is gone for the next request. One thread at a time uses it.
 */
public final class Session {
  public static final Refusal NOT_SIGNED_IN =
      new Refusal(
          ResultCode.NOT_AUTHENTICATED, "not authenticated; sign in with a user and its password");
  public static final Refusal NOT_PERMITTED =
      new Refusal(ResultCode.NOT_PERMITTED, "no role of this user allows that; have one granted");
  private static final Refusal OVER_QUOTA =
      new Refusal(
          ResultCode.QUOTA_EXCEEDED, "the user is over its quota; slow down, or have it raised");

  private final Guard guard;
  private final InetAddress from;
  private final boolean isNode;
  private String name = "";
  private String sessionKey = "";
  private @Nullable Directory seen;
  private boolean isChecked;

  /** Null while nobody is signed in. */
  private @Nullable Rights rights;

  /** What the latest request needs for as long as it runs, if it may run for long. */
  private @Nullable Predicate<Rights> standingNeed;

  /**
   * @param isNode whether it is another node, which has checked the requests that it passes on
   */
  public Session(Guard guard, InetAddress from, boolean isNode) {
    this.guard = guard;
    this.from = from;
    this.isNode = isNode;
  }

  /** Call it before reading the rights. */
  private boolean isChecked() {
    Directory now = guard.directory();
    if (now != seen) {
      seen = now;
      isChecked = !isNode && guard.isOn();
      rights =
          now.rightsOf(name)
              .filter(found -> found.user().sessionKey().equals(sessionKey))
              .filter(found -> found.allowAddress(from))
              .orElse(null);
    }
    return isChecked;
  }

  void become(String newName, String newSessionKey) {
    name = newName;
    sessionKey = newSessionKey;
    seen = null;
  }

  /** A request that may run for long runs alone, so it is over when the next one starts. */
  public void onNextRequest() {
    standingNeed = null;
  }

  /** Whether somebody is signed in, or nobody need be. */
  public boolean isAdmitted() {
    return !isChecked() || rights != null;
  }

  /** Whether the user's requests should give way to others'. */
  public boolean isBatch() {
    return isChecked() && rights != null && rights.isBatch();
  }

  public @Nullable Refusal check(Predicate<Rights> need) {
    if (!isChecked()) {
      return null;
    }
    return rights == null ? NOT_SIGNED_IN : need.test(rights) ? null : NOT_PERMITTED;
  }

  /** As {@link #check}, for a request that {@link #hasLapsed} is to watch over. */
  public @Nullable Refusal checkLasting(Predicate<Rights> need) {
    Refusal refusal = check(need);
    standingNeed = refusal == null ? need : null;
    return refusal;
  }

  /**
   * Checks and counts a request on one record, a scan or a job. It takes the request's word for its
   * set, as the record's shard refuses a request that names another set than the record's.
   */
  public @Nullable Refusal admit(Request request) {
    Refusal refusal = checkAndCount(request);
    if (refusal == null && request.kind() == Request.Kind.SCAN) {
      standingNeed = needOfScan(request);
    }
    return refusal;
  }

  private @Nullable Refusal checkAndCount(Request request) {
    if (!isChecked()) {
      return null;
    }
    if (rights == null || !rights.allow(request)) {
      return rights == null ? NOT_SIGNED_IN : NOT_PERMITTED;
    }

    return rights.quotaOf(request).take(guard.monotonicClock()) ? null : OVER_QUOTA;
  }

  private static Predicate<Rights> needOfScan(Request scan) {
    Kind kind = scan.has(MessageFlags.WRITE) ? Kind.WRITE : Kind.READ;
    String namespace =
        scan.buffer().toString(scan.namespaceOffset(), scan.namespaceLength(), UTF_8);
    String set = scan.buffer().toString(scan.setOffset(), scan.setLength(), UTF_8);
    return rights -> rights.has(kind, namespace, set);
  }

  /** The most records a second that a scan or a job may take; 0 for no limit. */
  public long paceOf(Request scan) {
    return isChecked() && rights != null ? rights.quotaOf(scan).perSecond() : 0;
  }

  /**
   * Whether the connection should be closed, because its session has ended or because what it is
   * running is no longer allowed. Short requests are left to finish.
   */
  public boolean hasLapsed(boolean isIdle) {
    return isIdle
        ? !name.isEmpty() && !isAdmitted()
        : standingNeed != null && check(standingNeed) != null;
  }

  String name() {
    return name;
  }

  InetAddress from() {
    return from;
  }
}
