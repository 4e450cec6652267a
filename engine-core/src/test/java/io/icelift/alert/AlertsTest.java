package io.icelift.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class AlertsTest {
  @Test
  void aMessageIsMaskedAndCutAndStaysText() throws IOException {
    try (Webhook webhook = new Webhook()) {
      fail(webhook.uri(), Fault.USAGE, "\"No\",\njdbc:x?password=hush " + "x".repeat(9000));

      assertThat(webhook.bodies()).hasSize(1);
      JsonNode alert = new ObjectMapper().readTree(webhook.bodies().get(0));
      assertThat(alert.required("event").asText()).isEqualTo("run_failed");
      assertThat(alert.required("message").asText())
          .startsWith("\"No\",\njdbc:x?password=*** x")
          .hasSize(3003);
    }
  }

  @Test
  void aTaskThatAnotherRunHoldsIsNoFailure() throws IOException {
    try (Webhook webhook = new Webhook()) {
      fail(webhook.uri(), Fault.BUSY, "Held.");
      assertThat(webhook.bodies()).isEmpty();
    }
  }

  @Test
  void aWebhookThatRefusesDoesNotHideTheFailure() throws IOException {
    try (Webhook webhook = new Webhook()) {
      fail(webhook.uri().resolve("/elsewhere"), Fault.EXTERNAL, "Down.");
    }
  }

  /** Has a run throw, and expects that very exception. */
  private static void fail(URI webhook, Fault fault, String message) {
    IceliftException failure = new IceliftException(fault, message);
    assertThatThrownBy(
            () ->
                new Alerts(webhook)
                    .reporting(
                        "nightly",
                        () -> {
                          throw failure;
                        }))
        .isSameAs(failure);
  }
}
