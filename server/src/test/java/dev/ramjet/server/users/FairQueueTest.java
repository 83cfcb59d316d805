package dev.ramjet.server.users;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Await;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  @AutoClose final FairQueue queue = new FairQueue();
  private final CompletableFuture<Void> mayRun = new CompletableFuture<>();
  private final List<String> order = new CopyOnWriteArrayList<>();

  private static InetAddress host(int number) {
    return InetAddress.ofLiteral("127.0.0." + number);
  }

  private CompletableFuture<?> submit(int host, String name) {
    return queue.submit(
        new Session(null, host(host), false),
        () -> {
          mayRun.join();
          return order.add(name);
        });
  }

  @Test
  void aFloodFromManyAddressesNeitherShutsOutNorHoldsUpTheOthers() {
    List<CompletableFuture<?>> flood = new ArrayList<>();
    for (int host = 100; host < 200; host++) {
      queue.onFailed(host(host));
      for (int i = 0; i < 50; i++) {
        flood.add(submit(host, "flood"));
      }
    }
    assertThat(flood.getLast()).isCompletedExceptionally();
    queue.onSignedIn(host(1));
    queue.onFailed(host(1));
    var honest = CompletableFuture.allOf(submit(2, "new"), submit(1, "known"), submit(1, "again"));

    mayRun.complete(null);
    honest.join();

    Await.until("the flood has its turns too", () -> order.size() > 6);
    assertThat(order.stream().limit(6))
        .containsExactlyInAnyOrder("flood", "flood", "flood", "known", "again", "new");
  }
}
