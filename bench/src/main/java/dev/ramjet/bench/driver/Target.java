package dev.ramjet.bench.driver;

import dev.ramjet.client.SecurityOptions;

/**
 * Where the records are.
 *
 * @param host any node of the cluster, as {@code host} or {@code host:port}
 */
public record Target(String host, SecurityOptions security, String namespace, String set) {}
