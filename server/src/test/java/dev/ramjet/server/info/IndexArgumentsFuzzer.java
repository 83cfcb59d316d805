package dev.ramjet.server.info;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.secondary.IndexDefinition;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An index command is refused, or defines an index that the catalog gives back unchanged. */
class IndexArgumentsFuzzer {
  static Stream<Arguments> commands() {
    return Stream.of(
            "ns=test;set=s;indexname=i;indextype=key",
            "namespace=test;indexname=i;bin=b;type=BLOB;",
            "ns=test;indexname=i;context=lCKiA2ER/w==;indextype=MAPVALUES;indexdata=b,NUMERIC")
        .map(text -> Arguments.of(text.getBytes(UTF_8)));
  }

  @MethodSource("commands")
  @FuzzTest
  void anyCommandIsRefusedOrStorable(byte[] bytes) {
    IndexDefinition index;
    try {
      index =
          new IndexArguments(new InfoCommand("sindex-create", new String(bytes, UTF_8)))
              .definition();
    } catch (RefusedException e) {
      assertThat(e.refusal().reason()).isNotEmpty();
      return;
    }
    Catalog catalog = Catalog.EMPTY.amended(index.addTo(Catalog.EMPTY), 1).orElseThrow();
    assertThat(IndexDefinition.allOf(catalog, index.namespace())).containsExactly(index);
  }
}
