package dev.ramjet.server.users;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.Password;
import dev.ramjet.server.config.UsersConfig;
import dev.ramjet.server.membership.Alone;
import dev.ramjet.server.membership.Membership;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the first user from the operator's file, so that no password is ever a default. */
public final class FirstAdmin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FirstAdmin.class);
  private static final String NAME = "admin";
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final UsersConfig config;
  private final Membership membership;
  private final Thread joining = Thread.ofVirtual().unstarted(this::runWhenJoined);
  private volatile @Nullable String activity = "waiting for the cluster's users";

  private FirstAdmin(UsersConfig config, Membership membership) {
    this.config = config;
    this.membership = membership;
  }

  /** A single node is done when this returns. Any other goes on trying once it has joined. */
  public static FirstAdmin start(UsersConfig config, Membership membership) throws IOException {
    FirstAdmin admin = new FirstAdmin(config, membership);
    if (membership instanceof Alone) {
      admin.run();
    } else {
      admin.joining.start();
    }
    return admin;
  }

  /** Why the node is not ready, if this is the reason. */
  public Optional<String> whyNotDone() {
    return Optional.ofNullable(activity);
  }

  private void run() throws IOException {
    if (isWantedIn(membership.map().catalog())) {
      String password = Password.read(config.adminPasswordFile());
      String admin =
          Directory.encode(
              User.fresh(Passwords.hash(Passwords.credentialOf(password)), List.of(Role.ADMIN)));
      if (amend(admin).entries().containsValue(admin)) {
        LOG.warn(
            "user {} has the password in {}; {}",
            NAME,
            config.adminPasswordFile(),
            config.resetsAdmin() ? "take reset-admin out now" : "that file may be deleted now");
      }
    }
    activity = null;
  }

  private boolean isWantedIn(Catalog catalog) {
    return config.resetsAdmin() || !new Directory(catalog).hasUsers();
  }

  private Catalog amend(String admin) throws IOException {
    try {
      return membership
          .amend(catalog ->
              isWantedIn(catalog)
                  ? catalog.put(Directory.USERS + NAME, admin)
                  : new Catalog.Amendment(catalog.revision(), Map.of(), List.of()))
          .get();
    } catch (ExecutionException e) {
      throw new IOException(DeniedException.refusalOf(requireNonNull(e.getCause())).reason(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the node is stopping", e);
    }
  }

  private void runWhenJoined() {
    while (activity != null && !Thread.currentThread().isInterrupted()) {
      try {
        if (membership.map().hasCatalog()) {
          run();
        }
      } catch (IOException e) {
        String failure = "cannot make the user admin: " + e.getMessage();
        if (!failure.equals(activity)) {
          LOG.error(failure);
        }
        activity = failure;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  @Override
  public void close() {
    joining.interrupt();
  }
}
