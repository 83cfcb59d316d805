/** The wire codec that Ramjet's server and client share. It is not an API for applications. */
module dev.ramjet.protocol {
  requires transitive io.netty.buffer;
  requires io.netty.common;
  requires static org.jspecify;

  exports dev.ramjet.protocol;
  exports dev.ramjet.protocol.codes;
}
