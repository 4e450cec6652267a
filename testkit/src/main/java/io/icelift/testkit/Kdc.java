package io.icelift.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;

/** A real Kerberos KDC on loopback, in this JVM, which it makes its client. */
public final class Kdc implements AutoCloseable {
  public static final String REALM = "EXAMPLE.COM";

  private final Path directory;
  private final MiniKdc kdc;

  public Kdc(Path directory, Duration ticketLife) throws Exception {
    this.directory = Files.createDirectories(directory);
    Properties properties = MiniKdc.createConf();
    properties.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    properties.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    properties.setProperty(MiniKdc.MAX_TICKET_LIFETIME, Long.toString(ticketLife.toSeconds()));
    kdc = new MiniKdc(properties, directory.toFile());
    kdc.start();
  }

  /** Makes a principal, named without its realm, and gives its keytab. */
  public Path newKeytab(String principal) throws Exception {
    Path keytab = directory.resolve(principal.replace('/', '-') + ".keytab");
    kdc.createPrincipal(keytab.toFile(), principal);
    return keytab;
  }

  /** What makes another JVM its client. */
  public String javaOption() {
    return "-Djava.security.krb5.conf=" + kdc.getKrb5conf();
  }

  @Override
  public void close() {
    kdc.stop();
  }
}
