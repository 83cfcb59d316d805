package dev.ramjet.server.membership;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.ramjet.cluster.map.Catalog;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The catalog of a node that has no cluster, kept in its data folder. Calls block. */
public final class CatalogFile {
  private static final int FORMAT_VERSION = 1;

  private record Content(
      int version, int revision, @Nullable NavigableMap<String, String> entries) {}

  private final Path file;

  public CatalogFile(Path dataDir) {
    file = dataDir.resolve("catalog.json");
  }

  public Catalog read() throws IOException {
    if (!Files.exists(file)) {
      return Catalog.EMPTY;
    }
    try {
      Content found = new Gson().fromJson(Files.readString(file), Content.class);
      if (found != null && found.version() == FORMAT_VERSION && found.entries() != null) {
        return new Catalog(found.revision(), found.entries());
      }
      throw unreadable(null);
    } catch (JsonParseException | CharacterCodingException e) {
      throw unreadable(e);
    }
  }

  private IOException unreadable(@Nullable Exception cause) {
    return new IOException(
        file
            + " is damaged or from another release; restore it, or delete it and define its indexes and users again",
        cause);
  }

  void write(Catalog catalog) throws IOException {
    WholeFile.replace(
        file,
        new Gson().toJson(new Content(FORMAT_VERSION, catalog.revision(), catalog.entries())));
  }

  public void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}
