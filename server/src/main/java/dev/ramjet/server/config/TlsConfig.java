package dev.ramjet.server.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code [tls]}. The files are PEM.
 *
 * @param certificate this node's, and then any intermediate ones
 * @param nodes null for a single node
 */
public record TlsConfig(Path certificate, Path key, @Nullable Nodes nodes) {
  private static final int MAX_NAME_LENGTH = 253;

  /**
   * What makes a certificate that of a node of this cluster.
   *
   * @param ca the authorities that may sign it
   * @param name a DNS name that it carries
   */
  public record Nodes(Path ca, String name) {}

  static TlsConfig read(Section tls, Path dataDir, boolean clustered) {
    tls.require("certificate", "name the PEM file with this node's certificate");
    tls.require("key", "name the PEM file with the certificate's private key");
    boolean checksNodes = clustered || tls.has("ca") || tls.has("name");
    if (checksNodes) {
      tls.require("ca", "name the PEM file of the authority that signs the nodes' certificates");
      tls.require("name", "give the DNS name that every node's certificate has, and no other has");
    }
    return new TlsConfig(
        tls.get("certificate", Values.pathFrom(dataDir)).orElse(dataDir),
        tls.get("key", Values.pathFrom(dataDir)).orElse(dataDir),
        checksNodes
            ? new Nodes(
                tls.get("ca", Values.pathFrom(dataDir)).orElse(dataDir),
                tls.get("name", Values.name(MAX_NAME_LENGTH)).orElse(""))
            : null);
  }
}
