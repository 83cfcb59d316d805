/** Ramjet's Java client. */
@SuppressWarnings("requires-automatic") // Spring names its modules in their manifests.
module dev.ramjet.client {
  requires dev.ramjet.protocol;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires spring.security.crypto;
  requires static org.jspecify;

  exports dev.ramjet.client;
}
