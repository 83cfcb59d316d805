package dev.ramjet.server.users;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import java.net.InetAddress;
import java.util.function.BiPredicate;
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

  private static final Refusal NOT_JOINED =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "it has yet to join its cluster, which may have users; its log says why");

  private final Guard guard;
  private final InetAddress from;
  private final boolean isNode;
  private String name = "";
  private String sessionKey = "";
  private @Nullable Directory seen;
  private boolean isChecked;

  /** Null while nobody is signed in. */
  private @Nullable Rights rights;

  private Runnable onSignedIn = () -> {};
  private volatile boolean isGone;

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
              .filter(found -> found.user().keysAt(from).contains(sessionKey))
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

  public void whenSignedIn(Runnable action) {
    onSignedIn = action;
  }

  void onSignedIn() {
    onSignedIn.run();
  }

  /** Says that the connection has closed. Any thread may. */
  public void onGone() {
    isGone = true;
  }

  boolean isGone() {
    return isGone;
  }

  /** Whether somebody is signed in, or nobody need be. */
  public boolean isAdmitted() {
    return !isChecked() || rights != null;
  }

  /** Whether the user's requests should give way to others'. */
  public boolean isBatch() {
    return isChecked() && rights != null && rights.isBatch();
  }

  /** For what takes a user, and no privilege. */
  public @Nullable Refusal checkAnyUser() {
    return check(_ -> true);
  }

  public @Nullable Refusal check(Predicate<Rights> need) {
    if (awaitsUsers()) {
      return NOT_JOINED;
    }
    if (!isChecked()) {
      return null;
    }
    return rights == null ? NOT_SIGNED_IN : need.test(rights) ? null : NOT_PERMITTED;
  }

  /** Ask it before {@link #isChecked()}, or the users could arrive between the two. */
  private boolean awaitsUsers() {
    return !isNode && guard.awaitsUsers();
  }

  /** For work that may run for long. */
  public Permit permit(Predicate<Rights> need) {
    Session own = new Session(guard, from, isNode);
    own.become(name, sessionKey);
    return new Permit(own, need);
  }

  /** The same for a scan or a job that has been admitted. */
  public Permit permit(Request scan) {
    return permit(Rights.neededBy(scan));
  }

  /** Tells by a namespace and a set whether a listing may name them. Any thread may use that. */
  public BiPredicate<String, String> visibleSets() {
    if (!isChecked()) {
      return (_, _) -> true;
    }
    return rights == null ? (_, _) -> false : rights::mayKnowOf;
  }

  /**
   * Checks and counts a request on one record, a scan or a job. It takes the request's word for its
   * set, as the record's shard refuses a request that names another set than the record's.
   */
  public @Nullable Refusal admit(Request request) {
    if (awaitsUsers()) {
      return NOT_JOINED;
    }
    if (!isChecked()) {
      return null;
    }
    if (rights == null || !rights.allow(request)) {
      return rights == null ? NOT_SIGNED_IN : NOT_PERMITTED;
    }

    return rights.quotaOf(request).take(guard.monotonicClock()) ? null : OVER_QUOTA;
  }

  /** The quota that a scan or a job is paced by. */
  public Quota quotaOf(Request scan) {
    return isChecked() && rights != null ? rights.quotaOf(scan) : new Quota(0);
  }

  /** Whether somebody has signed in, and that session has ended. */
  public boolean hasLapsed() {
    return !name.isEmpty() && !isAdmitted();
  }

  String key() {
    return sessionKey;
  }

  String name() {
    return name;
  }

  InetAddress from() {
    return from;
  }
}
