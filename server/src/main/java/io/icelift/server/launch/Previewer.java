package io.icelift.server.launch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.settings.Settings;
import io.icelift.store.TaskRows;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** Has a child process on this machine plan or try rows, which need not be stored. Thread-safe. */
public final class Previewer {
  private static final Program PLAN = new Program("io.icelift.cli.PlanCommand", List.of("plan"));
  private static final Program TRY = new Program("io.icelift.cli.TryCommand", List.of("try"));
  private static final Duration LONGEST = Duration.ofMinutes(5);
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .addModule(new SimpleModule().addDeserializer(LocalDate.class, new DateReader()))
          .build();

  private static final class DateReader extends FromStringDeserializer<LocalDate> {
    private static final long serialVersionUID = 1L;

    DateReader() {
      super(LocalDate.class);
    }

    @Override
    protected LocalDate _deserialize(String text, DeserializationContext context) {
      return LocalDate.parse(text);
    }
  }

  private final ProcessLauncher processes;

  public Previewer(Settings settings) {
    this.processes = new ProcessLauncher(settings, Installation.ofThisProcess());
  }

  /** Takes more of the command's options, such as {@code --biz-date=2024-05-01}. */
  public TaskPlan plan(
      TaskRows rows, String subCode, List<String> options, Cancellation cancellation) {
    List<String> rest = List.of("--sub=" + subCode, "--", rows.main().mainCode());
    return ask(PLAN, rows, concat(options, rest), TaskPlan.class, cancellation);
  }

  public Trial sample(
      TaskRows rows, String subCode, List<String> options, Cancellation cancellation) {
    List<String> rest = List.of("--", rows.main().mainCode(), subCode);
    return ask(TRY, rows, concat(options, rest), Trial.class, cancellation);
  }

  private <T> T ask(
      Program program,
      TaskRows rows,
      List<String> arguments,
      Class<T> type,
      Cancellation cancellation) {
    Child.Exit exit =
        processes.withRows(
            program,
            rows,
            file -> concat(List.of("--rows=" + file), arguments),
            LONGEST,
            cancellation);
    try {
      JsonNode result = JSON.readTree(requireNonNullElse(exit.result(), "{}"));
      if (result.has("error") || !result.has("main_code")) {
        throw new IceliftException(
            result.has("error") ? Fault.CONFIG : Fault.EXTERNAL,
            ProcessLauncher.failure(exit, LONGEST));
      }
      return JSON.readValue(exit.result(), type);
    } catch (JsonProcessingException e) {
      throw new IceliftException(
          Fault.INTERNAL, "The answer of " + program.command().get(0) + " cannot be read.", e);
    }
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
