package io.icelift.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.alert.Alerts;
import io.icelift.cli.cluster.DriverAttempt.Verdict;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.store.ConfigStore;
import io.icelift.store.Submissions;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverAttemptTest {
  @Test
  void aLaterAttemptRunsNothingAndTellsHowTheFirstEnded(@TempDir Path directory)
      throws IOException {
    try (ConfigStore store = Workspace.embedded(directory).openStore();
        Webhook webhook = new Webhook()) {
      Submissions submissions = new Submissions(store);
      Alerts alerts = new Alerts(webhook.uri());
      new DriverAttempt(submissions, "good", new Cancellation())
          .once("m", alerts, runIds -> new Verdict(0, null));
      submissions.open("dead");
      submissions.claim("dead", "a driver that was killed");
      submissions.open("stopped");
      submissions.stop("stopped", "Too late.");

      assertThat(again(submissions, "good", alerts).exitStatus()).isZero();
      assertThat(again(submissions, "dead", alerts).exitStatus()).isEqualTo(1);
      assertThat(again(submissions, "dead", alerts).message()).contains("died", "--resume");
      assertThatThrownBy(() -> again(submissions, "stopped", alerts))
          .hasMessage("Too late. Nothing ran.");
      assertThat(webhook.bodies()).singleElement().asString().contains("The driver died");
    }
  }

  private static Verdict again(Submissions submissions, String key, Alerts alerts) {
    return new DriverAttempt(submissions, key, new Cancellation())
        .once(
            "m",
            alerts,
            runIds -> {
              throw new AssertionError("It ran.");
            });
  }
}
