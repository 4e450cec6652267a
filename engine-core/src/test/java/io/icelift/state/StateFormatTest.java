package io.icelift.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icelift.engine.LoadState;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StateFormatTest {
  /** As tables hold it. Every later release must read this text. */
  private static final String VERSION_1 =
      """
      {"version":1,"load_id":"load","run_id":"run","config_version":7,\
      "watermark":{"column":"ts","kind":"instant","largest":20,"safe_from":10,"seen_at":"2024-05-01T00:00:00Z","lake_position":null},\
      "definition":{"fingerprint":"f","selection":"s","key":["id"],"columns":{"id":"int","ts":"timestamptz"},"field_ids":{"id":1,"ts":3},"complete":["id"]}}""";

  private static final LoadState STATE =
      new LoadState(
          "run",
          7,
          new Watermark(
              "ts",
              new Mark(Mark.Kind.INSTANT, 20),
              new Mark(Mark.Kind.INSTANT, 10),
              Instant.parse("2024-05-01T00:00:00Z"),
              null),
          new LoadState.Definition(
              "f",
              "s",
              List.of("id"),
              Map.of("id", "int", "ts", "timestamptz"),
              Map.of("id", 1, "ts", 3),
              List.of("id"),
              Map.of(),
              null,
              Map.of()));

  @Test
  void readsAndWritesVersionOne() {
    assertThat(StateFormat.read(VERSION_1).state()).isEqualTo(STATE);
    assertThat(StateFormat.write(STATE, "load", null)).isEqualTo(VERSION_1);
  }

  @Test
  void refusesALaterVersion() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StateFormat.read("{\"version\":2}"))
        .withMessageContaining("version 2");
  }
}
