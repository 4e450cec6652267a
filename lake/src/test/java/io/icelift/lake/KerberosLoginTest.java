package io.icelift.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.settings.Settings;
import io.icelift.testkit.Kdc;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class KerberosLoginTest {
  private static final String ETL = "etl@" + Kdc.REALM;

  private final Configuration secured =
      HadoopSettings.of(
          Map.of(
              "spark.hadoop.hadoop.security.authentication", "kerberos",
              "spark.hadoop.hadoop.kerberos.min.seconds.before.relogin", "1"));

  @BeforeEach
  @AfterEach
  void forgetTheLogin() {
    UserGroupInformation.reset();
  }

  @Test
  void refusesWhatCannotWorkAndOutlivesItsFirstTicket(@TempDir Path directory) throws Exception {
    try (Kdc kdc = new Kdc(directory, Duration.ofSeconds(6))) {
      Settings.Kerberos account = new Settings.Kerberos(ETL, kdc.newKeytab("etl"));
      Settings.Kerberos missing = new Settings.Kerberos(ETL, directory.resolve("none"));
      Settings.Kerberos another = new Settings.Kerberos(ETL, kdc.newKeytab("other"));
      assertThatThrownBy(() -> KerberosLogin.start(account, new Configuration()))
          .hasMessageContaining("Point HADOOP_CONF_DIR at");
      assertThatThrownBy(() -> KerberosLogin.start(missing, secured))
          .hasMessageContaining("Cannot read kerberos.keytab");
      assertThatThrownBy(() -> KerberosLogin.start(another, secured))
          .hasMessageContainingAll("Cannot log in to Kerberos as " + ETL, "other.keytab");

      try (KerberosLogin unused = KerberosLogin.start(account, secured)) {
        UserGroupInformation user = UserGroupInformation.getLoginUser();
        assertThat(user.getUserName()).isEqualTo(ETL);
        Instant first = endOfTicket(user);
        assertThat(first).isBetween(Instant.now().minusSeconds(30), Instant.now().plusSeconds(7));
        while (!endOfTicket(user).isAfter(first)) {
          Thread.sleep(100);
        }
      }
    }
  }

  @SuppressWarnings("removal") // Hadoop does not give out a user's subject.
  private static Instant endOfTicket(UserGroupInformation user) {
    PrivilegedAction<Subject> current = () -> Subject.getSubject(AccessController.getContext());
    return user.doAs(current).getPrivateCredentials(KerberosTicket.class).stream()
        .map(KerberosTicket::getEndTime)
        .filter(end -> end != null)
        .map(end -> end.toInstant())
        .max(Instant::compareTo)
        .orElse(Instant.MIN);
  }
}
