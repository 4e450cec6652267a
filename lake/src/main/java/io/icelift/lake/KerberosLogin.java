package io.icelift.lake;

import io.icelift.engine.Threads;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this process logged in from a keytab, for HDFS, YARN and the Hive metastore. */
public final class KerberosLogin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KerberosLogin.class);
  private static final String AUTHENTICATION =
      CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION;

  // Only a look at the ticket: Hadoop asks the KDC once most of its life is over.
  private static final Duration CHECK = Duration.ofSeconds(1);

  private final CountDownLatch closed = new CountDownLatch(1);

  private KerberosLogin() {}

  /** Logs in, unless spark-submit has done so from a keytab, and renews until it is closed. */
  public static KerberosLogin start(Settings.Kerberos account) {
    return start(account, new Configuration());
  }

  static KerberosLogin start(Settings.Kerberos account, Configuration hadoop) {
    // Spark and Hive read the files again, so it would not do to set this here.
    if (!"kerberos".equalsIgnoreCase(hadoop.getTrimmed(AUTHENTICATION))) {
      throw new IceliftException(
          Fault.USAGE,
          "The settings have kerberos, but Hadoop's %s is not kerberos. Point HADOOP_CONF_DIR at your cluster's core-site.xml."
              .formatted(AUTHENTICATION));
    }
    UserGroupInformation user;
    try {
      UserGroupInformation.setConfiguration(hadoop);
      if (!UserGroupInformation.isLoginKeytabBased()) {
        requireKeytab(account);
        UserGroupInformation.loginUserFromKeytab(account.principal(), account.keytab().toString());
      }
      user = UserGroupInformation.getLoginUser();
    } catch (IOException | IllegalArgumentException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot log in to Kerberos as %s (%s). Check that %s has that principal's current key, and that krb5.conf names a KDC that is up."
              .formatted(account.principal(), reason(e), account.keytab()),
          e);
    }
    KerberosLogin login = new KerberosLogin();
    Threads.start("icelift-kerberos", () -> login.renew(user));
    return login;
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private static void requireKeytab(Settings.Kerberos account) {
    if (!Files.isRegularFile(account.keytab()) || !Files.isReadable(account.keytab())) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot read kerberos.keytab, %s. Check its path and permissions. In cluster mode, give spark-submit --principal and --keytab."
              .formatted(account.keytab()));
    }
  }

  /** Hadoop's own renewal gives up for good once a ticket has run out while the KDC was down. */
  private void renew(UserGroupInformation user) {
    while (!Threads.await(closed, CHECK)) {
      try {
        user.checkTGTAndReloginFromKeytab();
      } catch (IOException | RuntimeException e) {
        LOG.warn("The Kerberos login was not renewed, and is tried again: {}", reason(e));
      }
    }
  }

  private static String reason(Exception failure) {
    return String.valueOf(Causes.root(failure).getMessage()).strip();
  }
}
