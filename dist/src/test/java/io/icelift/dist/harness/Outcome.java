package io.icelift.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;

/** How a process ended. */
public record Outcome(int status, String stdout, String stderr, Duration elapsed) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  public Outcome assertStatus(int expected) {
    assertThat(status).as("exit status after:%n%s%n%s", stdout, stderr).isEqualTo(expected);
    return this;
  }

  /** Standard output, which must be one JSON value and nothing else. */
  public JsonNode json() {
    try {
      return JSON.readTree(stdout);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + stdout, e);
    }
  }

  /** One sub-task's part of what {@code run --json} printed. */
  public JsonNode subTask(String subCode) {
    for (JsonNode subTask : json().required("sub_tasks")) {
      if (subTask.required("sub_code").asText().equals(subCode)) {
        return subTask;
      }
    }
    throw new AssertionError("No sub-task " + subCode + " in " + stdout);
  }
}
